// A parallel stream, read into what the compiler needs: the JDK's own sinks and tasks are not compiled.
#pragma once

#include "compiler/world.h"

// A range, with no stages, that ends in forEach.
typedef struct {
    JavaType element; // int or long
    JavaObject action;
} Plan;
