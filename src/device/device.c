// Chooses a back end.
#include "device/device.h"

#include "device/emulator.h"

bool device_may_exist(DeviceChoice choice, Error *why_not) {
    if (choice.kind == DEVICE_EMULATOR) return emulator_may_exist(why_not);
    return fail(why_not, "this build has only the emulator");
}

Device *device_open(DeviceChoice choice, Error *error) {
    return device_may_exist(choice, error) ? emulator_open(error) : NULL;
}
