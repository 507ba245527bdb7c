// What the runtime and a kernel pass to each other. Both C and CUDA C include this file.
#pragma once

enum {
    JW_MAX_EXITS = 60000,
    JW_WARP = 32,
    JW_TILE = 8,              // elements whose lanes lie side by side in a block, to share what they load
    JW_BLOCK = 256,           // threads at the most, and always a power of two
    JW_WORDS_PER_GROUP = 128, // of marks; as many groups again make a large group
    JW_MAX_ROUND_TABLES = 8,
    JW_MAX_ROUND_SOURCES = 32,
    JW_MAX_EVEN_LIMITS = 4
};

// What a block has if it shares tiles, given each thread's copies. Without lanes, it has a warp for each of a
// processor's schedulers.
#define JW_TEAM_THREADS(lanes) ((lanes) > 1 ? JW_BLOCK : 4 * JW_WARP)
#define JW_TEAM_ELEMENTS(elements, lanes) ((elements) * ((lanes) > 1 ? JW_TILE : JW_TEAM_THREADS(1)))
#define JW_TEAM_LANES(lanes) ((lanes) > 1 ? (lanes)*JW_WARP : 1)
#define JW_TILE_ENTRIES(size, depth, rows, warp_reads_one_row) \
    ((warp_reads_one_row) ? (rows) * ((depth) + 16 / (size)) : (depth) * ((rows) + 1))

typedef unsigned char jw_mark;

struct jw_exit {
    long long element, number;
};

// Starts as zeroes.
struct jw_status {
    unsigned long long exit_count; // may pass JW_MAX_EXITS; the kernel then gives up
    unsigned long long operator_exit;
    unsigned long long found; // the complement of the first output's index
    unsigned long long collected;
};

struct jw_exit_log {
    struct jw_status status;
    struct jw_exit exits[JW_MAX_EXITS];
};

// An element that the JVM has run, with its output if it had one.
struct jw_given {
    long long element, is_present, word;
};

// A fold of some outputs. The words hold longs or doubles. The stub knows this order.
struct jw_total {
    long long count, value, error, least, most;
};

// For jw_run.
struct jw_launch {
    long long first;  // element of this launch
    long long count;  // of its elements
    long long offset; // of the first among the outputs
    long long seed;
    long long identity;                // of a reduction, if it has one
    struct jw_exit_log *log;           // NULL if nothing can go into it
    const struct jw_given *given;      // in ascending order
    void *outputs;                     // or, for a fold, a total for each block
    void *host_total;                  // pinned
    jw_mark *output_marks;             // or NULL, if each element has an output
    unsigned long long *kept;          // by region: objects in the low half, entries in the high half
    void *rounds[JW_MAX_ROUND_TABLES]; // where each table's row 0 would lie
    unsigned given_count;
    unsigned threads; // `lanes` for each element, unless it is a fold
    int lanes;
    unsigned warps; // that hold an element's lanes, if the elements lie in tiles; or else 0
    unsigned stripe_mask;
    int has_identity;

    // A thread of a fold takes `span` elements, `element_step` apart, from `thread_step` times its number.
    unsigned span, element_step, thread_step;

    unsigned warp_width; // threads that work in each warp
    int runs_backwards;

    // In jw_run_bundles without tiles, `count` and `lanes` are the threads', and their copies have these.
    unsigned bundled_count;
    int bundled_lanes;
    int even_limits[JW_MAX_EVEN_LIMITS];
};

struct jw_span {
    int first, count;
};

// For jw_fill_rounds, followed by the argument of jw_run.
struct jw_filling {
    struct jw_span rows[JW_MAX_ROUND_TABLES];
    struct jw_span held[JW_MAX_ROUND_SOURCES]; // the entries that are on the device
};

// For jw_pack_marks.
struct jw_pack {
    const unsigned long long *marks; // 64 for each word
    unsigned long long *words;
    unsigned long long word_count;
};

// For jw_count_outputs, and then jw_compact.
struct jw_compaction {
    struct jw_status *status;
    const unsigned long long *words;
    unsigned *groups, *large_groups; // start as zeroes
    const void *from;
    void *to;
    unsigned word_count, output_size;
};
