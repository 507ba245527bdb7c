// The methods that become one operation or one device function: native ones, and those that a GPU does
// better.
#pragma once

#include "compiler/ir.h"

// NULL if it is none.
const Intrinsic *find_intrinsic(MemberName method);
