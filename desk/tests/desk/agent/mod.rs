mod chooser;
mod conversation;
mod faults;
mod inbox;
mod live;
mod load;
mod money;
