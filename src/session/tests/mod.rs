//! Behaviours, reloads and takes, tested through a scene.
