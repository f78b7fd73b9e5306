fn gold_to_silver(old) {
    old.silver = 10 * old.remove("gold");
    old
}
