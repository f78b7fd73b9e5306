// A choice's `where` can read only fields, so the id is one.
fn id(self) { element.id(self) }
