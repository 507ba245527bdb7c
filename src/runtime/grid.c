#include "runtime/grid.h"

#include "runtime/engine.h"
#include "runtime/policy.h"

#include <math.h>

enum {
    BLOCKS_PER_PROCESSOR = 8, // fewer would leave some idle while others finish
    TILES_PER_PROCESSOR = 2,  // but a tile that is split loads its data on several
    FEWEST_BUNDLES = 256,     // for each processor
    FEW_BLOCKS = 2,           // likewise
    // For each processor, that cost nothing: one for each scheduler, or many if they mostly wait for memory.
    FREE_WARPS = 4,
    FREE_WAITING_WARPS = 32,
    THINNEST = 2,
    // A processor is so many times as fast with tiles, which makes up for as many that are idle.
    GAIN_OF_TILES = 3,
    GAIN_OVER_WALKS = 16
};

static const double WORTH_SMALLER_BLOCKS = 1.15; // times as many threads

unsigned grid_warp_width(Work work, double threads, bool has_scratch) {
    double warps = (double)policy_device()->processors * (has_scratch ? FREE_WAITING_WARPS : FREE_WARPS);
    unsigned width = JW_WARP;
    while (work.is_guess && width > THINNEST && threads * 2 / width <= warps) width /= 2;
    return width;
}

bool grid_is_thin(unsigned warp_width) {
    return warp_width <= JW_WARP / 4;
}

int grid_few_blocks(double threads, unsigned warp_width) {
    double blocks = threads / warp_width * JW_WARP / JW_BLOCK / policy_device()->processors;
    return blocks <= FEW_BLOCKS ? (int)ceil(blocks) : 0;
}

double grid_fewest_bundles(void) {
    return (double)FEWEST_BUNDLES * policy_device()->processors;
}

bool grid_suits_bundles(const Tuning *tuning, double elements, int lanes) {
    BundleShape shape = tuning->bundle;
    if (!is_bundled(shape) || engine.options.interleave) return is_bundled(shape);
    // A warp that has a processor's cache to itself walks its rows as fast without tiles.
    if (bundle_copies(shape) == 1)
        return !tuning->tiles.saves_walks || elements >= 2.0 * JW_WARP * policy_device()->processors;
    double gain = tuning->tiles.saves_walks            ? GAIN_OVER_WALKS
                  : shape.has_tiles && shape.lanes > 1 ? GAIN_OF_TILES
                                                       : 1;
    return gain * elements * lanes / bundle_copies(shape) >= grid_fewest_bundles() &&
           (!shape.has_tiles || gain * elements >= JW_TEAM_ELEMENTS(shape.elements, shape.lanes));
}

static uint64_t groups_of(uint64_t count, unsigned size) {
    return (count + size - 1) / size;
}

void grid_deal(struct jw_launch *launch, uint64_t elements, int lanes, BundleShape shape, bool may_tile) {
    launch->bundled_count = (unsigned)elements;
    launch->bundled_lanes = lanes;
    uint64_t count =
        groups_of(elements, (unsigned)(shape.elements * shape.spacing)) * (unsigned)shape.spacing;
    launch->count = (long long)count;
    launch->lanes = (int)groups_of((uint64_t)lanes, (unsigned)shape.lanes);
    bool is_tiled = may_tile && launch->lanes >= JW_WARP && count >= JW_TILE;
    launch->warps = is_tiled ? (unsigned)groups_of((uint64_t)launch->lanes, JW_WARP) : 0;
    launch->threads = is_tiled ? (unsigned)groups_of(count, JW_TILE) * JW_TILE * launch->warps * JW_WARP
                               : (unsigned)count * (unsigned)launch->lanes;
}

void grid_deal_teams(DeviceLaunch *request, struct jw_launch *launch, uint64_t elements, int lanes,
                     BundleShape shape) {
    launch->count = (long long)elements;
    launch->lanes = lanes;
    request->block = device_row(JW_TEAM_THREADS(shape.lanes));
    request->blocks =
        device_row((unsigned)(groups_of(elements, (unsigned)JW_TEAM_ELEMENTS(shape.elements, shape.lanes)) *
                              groups_of((uint64_t)lanes, (unsigned)JW_TEAM_LANES(shape.lanes))));
}

// A processor takes only whole blocks, so smaller ones may leave fewer of its registers unused.
static unsigned fullest_block(const DeviceKernel *kernel) {
    _Static_assert(SMALLEST_BLOCK << (BLOCK_SIZES - 1) == JW_BLOCK, "");
    int best = BLOCK_SIZES - 1;
    for (int size = best - 1; size >= 0; size--)
        if (kernel->resident_threads[size] > WORTH_SMALLER_BLOCKS * kernel->resident_threads[best])
            best = size;
    return (unsigned)SMALLEST_BLOCK << best;
}

void grid_shape(DeviceLaunch *launch, size_t threads, int companions, bool is_tiled) {
    unsigned block = fullest_block(&launch->kernel);
    size_t all = threads * (size_t)(1 + companions);
    size_t fewest_blocks =
        (size_t)policy_device()->processors * (is_tiled ? TILES_PER_PROCESSOR : BLOCKS_PER_PROCESSOR);
    while (block > JW_WARP &&
           (block > (unsigned)launch->kernel.max_block_threads || all / block < fewest_blocks))
        block /= 2;
    launch->blocks = device_row((unsigned)groups_of(threads, block));
    launch->block = device_row(block);
}

DeviceLaunch grid_launch(DeviceKernel kernel, size_t threads, const void *argument, size_t size) {
    DeviceLaunch launch = {kernel, .argument = argument, .argument_size = size};
    grid_shape(&launch, threads, 0, false);
    return launch;
}
