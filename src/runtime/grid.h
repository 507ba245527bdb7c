// How a batch of elements is dealt out to the device's threads.
#pragma once

#include "compiler/analysis.h"
#include "compiler/prelude/launch_layout.h"
#include "device/device.h"

// How many threads of each warp should work. With few elements that go their own ways, thin warps take less
// time: a warp's threads wait for each other's branches and loads.
unsigned grid_warp_width(Work work, double threads, bool has_scratch);
bool grid_is_thin(unsigned warp_width);
// If they would all fit on the device at once, even with many registers each, how many whole blocks that
// makes for each processor; or else 0.
int grid_few_blocks(double threads, unsigned warp_width);

// So many keep the device busy.
double grid_fewest_bundles(void);
// Whether a call of this size is quicker in the kernel's bundles, if it has any.
bool grid_suits_bundles(const Tuning *tuning, double elements, int lanes);
// Sets the counts of elements, lanes and threads.
void grid_deal(struct jw_launch *launch, uint64_t elements, int lanes, BundleShape shape, bool may_tile);
// Likewise, and the blocks, for bundles that have tiles.
void grid_deal_teams(DeviceLaunch *request, struct jw_launch *launch, uint64_t elements, int lanes,
                     BundleShape shape);

DeviceLaunch grid_launch(DeviceKernel kernel, size_t threads, const void *argument, size_t size);
// Cuts a launch into blocks, given how many others like it run beside it.
void grid_shape(DeviceLaunch *launch, size_t threads, int companions, bool is_tiled);
