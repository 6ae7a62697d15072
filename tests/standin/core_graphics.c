/* A library of its own, because Metal behaves differently until it has been loaded. */
__attribute__((visibility("default"))) const int core_graphics_version = 1;
