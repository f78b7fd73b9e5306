fn ac(self) {
    12 + self.mod_ac
}
