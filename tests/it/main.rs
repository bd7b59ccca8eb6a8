//! End-to-end tests.

mod checking;
mod lab;
mod manual;
mod paths;
mod project;
mod replay;
mod side_views;
mod sim;
mod starting;
mod structure;
mod watching;
