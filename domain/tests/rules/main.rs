mod fixtures;
mod invariants;
mod table;
