//! End-to-end tests.

mod side_views;
