mod amounts;
mod fixtures;
mod invariants;
mod table;
