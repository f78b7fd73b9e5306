fn total_weight(self) { self.count * self.weight }
