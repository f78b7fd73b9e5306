const FARE = 2;
