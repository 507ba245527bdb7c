// What the runtime and a kernel pass to each other. Both C and CUDA C include this file.
#pragma once

enum {
    JW_MAX_EXITS = 60000
};

typedef unsigned char jw_mark;

struct jw_exit {
    long long element, number;
};

struct jw_exit_log {
    unsigned long long count; // may pass JW_MAX_EXITS; the kernel then gives up
    struct jw_exit exits[JW_MAX_EXITS];
};

struct jw_launch {
    long long first; // element
    struct jw_exit_log *log;
    const long long *skipped; // elements that the JVM has run, in ascending order
    unsigned skipped_count;
    unsigned threads; // `lanes` for each element
    int lanes;
};

struct jw_pack {
    const unsigned long long *marks; // 64 for each word
    unsigned long long *words;
    unsigned long long word_count;
};
