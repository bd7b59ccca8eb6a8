//! A user's folder: reading, watching, parsing config and maps, and resolving settings. It knows no Lua.
