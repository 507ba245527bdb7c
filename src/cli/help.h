// The text of jwarp --help.
#pragma once

void print_help(void);
