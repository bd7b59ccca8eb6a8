//! End-to-end tests.

mod checking;
mod hosting;
mod importing;
mod lab;
mod manual;
mod output_files;
mod paths;
mod picture;
mod project;
mod released;
mod replay;
mod side_views;
mod sim;
mod starting;
mod structure;
mod sweep;
mod test_options;
mod tune;
mod watching;
