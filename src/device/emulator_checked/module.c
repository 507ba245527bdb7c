#include "device/emulator_checked/module.h"

#include "base/os_program.h"
#include "base/text.h"
#include "device/contract.h"
#include "device/emulator_checked/build.h"
#include "device/emulator_checked/grid.h"
#include "device/emulator_checked/host.h"

#include <stdlib.h>
#include <string.h>

#define EACH_IN(Type, item, buffer)                      \
    for (const Type *item = (const Type *)(buffer).data; \
         item && (const char *)item < (buffer).data + (buffer).size; item++)

static const ImageSymbol *find_symbol(const CheckedModule *module, const char *name) {
    EACH_IN (ImageSymbol, symbol, module->symbols)
        if (strcmp(symbol->name, name) == 0) return symbol;
    return NULL;
}

static void *address_of(const CheckedModule *module, const ImageSymbol *symbol) {
    return (void *)(module->base + symbol->offset);
}

static bool is_users_variable(const ImageSymbol *symbol) {
    return symbol->kind == IMAGE_VARIABLE && !starts_with(symbol->name, "jwarp_") &&
           !starts_with(symbol->name, "__dso_handle");
}

static bool is_shared_of(const CheckedKernel *kernel, const ImageSymbol *symbol) {
    return symbol->kind == IMAGE_THREAD_VARIABLE && kernel->scope &&
           strncmp(symbol->name, kernel->scope, kernel->scope_length) == 0;
}

static size_t static_shared_bytes(const CheckedKernel *kernel) {
    size_t bytes = 0;
    EACH_IN (ImageSymbol, symbol, kernel->module->symbols)
        if (is_shared_of(kernel, symbol)) bytes += symbol->size;
    return bytes;
}

// For what NVIDIA's compiler refuses and the host's does not.
static bool refuse(const KernelSource *source, Error *error) {
    if (source->log) buffer_printf(source->log, "error: %s\n", error->text);
    return fail(error, "cannot compile the kernel: %s", error->text);
}

// Passes over a symbol that is not a kernel's record.
static bool add_kernel(CheckedModule *module, const ImageSymbol *record, Error *error) {
    const char *own_name = starts_with(record->name, "_ZZ") ? strstr(record->name, "12jwarp_record") : NULL;
    if (!own_name) return true;
    size_t scope_length = (size_t)(own_name - record->name);
    CheckedKernel kernel = {module, .record = address_of(module, record), record->name, scope_length};
    EACH_IN (ImageSymbol, symbol, module->symbols)
        if (symbol->kind == IMAGE_FUNCTION &&
            (uintptr_t)kernel.record->inside - module->base - symbol->offset < symbol->size) {
            kernel.symbol = symbol->name;
            kernel.function = (void (*)(void))address_of(module, symbol);
        }
    if (!kernel.function) return fail(error, "the kernel %s has no code", record->name);
    buffer_append(&module->kernels, &kernel, sizeof kernel);
    return static_shared_bytes(&kernel) <= DEFAULT_SHARED_BYTES ||
           fail(error, "the kernel %s uses too much shared data: %zu bytes, where %d are allowed",
                kernel.record->name, static_shared_bytes(&kernel), DEFAULT_SHARED_BYTES);
}

static void call_initialiser(void (*initialiser)(void), const char *arguments) {
    (void)arguments;
    initialiser();
}

// Constructors are the user's code too, so they run as a kernel of one thread.
static bool initialise(const CheckedModule *module, const ImageSymbol *initialiser, Error *error) {
    static const CheckedRecord RECORD = {.name = "that initialises the variables", .call = call_initialiser};
    CheckedKernel kernel = {module, .function = (void (*)(void))address_of(module, initialiser), &RECORD};
    DeviceLaunch launch = {.kernel.handle = &kernel, .blocks = device_row(1), .block = device_row(1)};
    Buffer regions = {0};
    checked_list_memory(module, &regions);
    bool ran = checked_run_grid(&launch, &regions, 1, error);
    buffer_free(&regions);
    return ran;
}

static const char ENTRY[] = "jwarp_find_built_ins";

static bool connect(CheckedModule *module, void *loaded_entry, Error *error) {
    os_image_symbols(&module->image, &module->symbols);
    if (module->symbols.failed) return fail(error, "out of memory");
    const ImageSymbol *entry = find_symbol(module, ENTRY),
                      *dynamic_shared = find_symbol(module, "jwarp_dynamic_shared");
    if (!entry || !dynamic_shared || !loaded_entry)
        return fail(error, "the compiled kernel has no symbols; neither CXX nor a later step may strip them");
    module->base = (uintptr_t)loaded_entry - entry->offset;
    module->find_built_ins = (void (*)(CheckedBuiltIns *))loaded_entry;
    module->dynamic_shared_offset = dynamic_shared->offset;
    return true;
}

static bool prepare(CheckedModule *module, const KernelSource *source, Error *error) {
    if (!connect(module, os_library_symbol(module->library, ENTRY), error)) return false;
    const ImageSymbol *host = find_symbol(module, "jwarp_host");
    if (!host) return fail(error, "the compiled kernel has no variable jwarp_host");
    *(const CheckedHost **)address_of(module, host) = &CHECKED_HOST;
    EACH_IN (ImageSymbol, symbol, module->symbols) {
        if (!add_kernel(module, symbol, error)) return refuse(source, error);
        if (starts_with(symbol->name, "_GLOBAL__sub_I_") && !initialise(module, symbol, error))
            return refuse(source, error);
    }
    return !module->kernels.failed || fail(error, "out of memory");
}

CheckedModule *checked_load(const HostCompiler *compiler, const KernelSource *source, Error *error) {
    CheckedModule *module = calloc(1, sizeof *module);
    if (!module) {
        fail(error, "out of memory");
        return NULL;
    }
    module->library = checked_build(compiler, source, &module->image, error);
    if (module->library && prepare(module, source, error)) return module;
    checked_unload(module);
    return NULL;
}

// A function's static variables count as the device's, since their symbols do not tell.
static bool is_hosts_variable(const CheckedModule *module, const ImageSymbol *symbol,
                              const CheckedProgram *program) {
    if (symbol->kind != IMAGE_VARIABLE || starts_with(symbol->name, "_ZZ")) return false;
    for (size_t index = 0; index < program->variable_count; index++)
        if (program->variables[index] == address_of(module, symbol)) return false;
    return true;
}

bool checked_adopt_program(CheckedModule *module, const CheckedProgram *program, Error *error) {
    if (!os_read_own_program(&module->image, error) || !connect(module, program->entry, error)) return false;
    module->find_built_ins = program->enter_device;
    Buffer kept = {0};
    bool is_sound = true;
    EACH_IN (ImageSymbol, symbol, module->symbols) {
        is_sound = is_sound && add_kernel(module, symbol, error);
        if (symbol->kind != IMAGE_FUNCTION && !is_hosts_variable(module, symbol, program))
            buffer_append(&kept, symbol, sizeof *symbol);
    }
    buffer_free(&module->symbols);
    module->symbols = kept;
    return is_sound && (!(kept.failed || module->kernels.failed) || fail(error, "out of memory"));
}

void checked_unload(CheckedModule *module) {
    if (module->library) os_library_close(module->library);
    buffer_free(&module->image);
    buffer_free(&module->symbols);
    buffer_free(&module->kernels);
    free(module);
}

static DeviceKernel describe(const CheckedKernel *kernel) {
    return (DeviceKernel){(void *)kernel, MIN(kernel->record->max_block_threads, MAX_BLOCK_THREADS),
                          (int)static_shared_bytes(kernel), .is_checked = true};
}

DeviceKernel checked_kernel_of(const CheckedModule *module, const CheckedRecord *record) {
    EACH_IN (CheckedKernel, kernel, module->kernels)
        if (kernel->record == record) return describe(kernel);
    return (DeviceKernel){0};
}

DeviceKernel checked_kernel_at(const CheckedModule *module, const void *function) {
    EACH_IN (CheckedKernel, kernel, module->kernels)
        if ((const void *)kernel->function == function) return describe(kernel);
    return (DeviceKernel){0};
}

DeviceKernel checked_find_kernel(const CheckedModule *module, const char *symbol) {
    EACH_IN (CheckedKernel, kernel, module->kernels)
        if (strcmp(kernel->symbol, symbol) == 0) return describe(kernel);
    return (DeviceKernel){0};
}

void checked_list_kernels(const CheckedModule *module, Buffer *names) {
    EACH_IN (CheckedKernel, kernel, module->kernels)
        buffer_append(names, kernel->symbol, strlen(kernel->symbol) + 1);
}

void checked_list_parameters(const CheckedKernel *kernel, Buffer *parameters) {
    for (int index = 0; index < kernel->record->parameter_count; index++) {
        const CheckedParameter *own = &kernel->record->parameters[index];
        DeviceParameter parameter = {own->offset, own->size,
                                     own->is_pointer   ? PARAMETER_POINTER
                                     : own->is_integer ? PARAMETER_INTEGER
                                     : own->is_real    ? PARAMETER_REAL
                                                       : PARAMETER_UNKNOWN};
        buffer_append(parameters, &parameter, sizeof parameter);
    }
}

bool checked_find_variable(const CheckedModule *module, const char *symbol, DeviceAddress *address,
                           size_t *size) {
    const ImageSymbol *variable = find_symbol(module, symbol);
    if (!variable || !is_users_variable(variable)) return false;
    *address = (uintptr_t)address_of(module, variable);
    *size = variable->size;
    return true;
}

bool checked_has_variable_at(const CheckedModule *module, uintptr_t address, size_t size) {
    EACH_IN (ImageSymbol, symbol, module->symbols)
        if (is_users_variable(symbol) &&
            range_holds(module->base + symbol->offset, symbol->size, address, size))
            return true;
    return false;
}

void checked_list_memory(const CheckedModule *module, Buffer *regions) {
    EACH_IN (ImageSymbol, symbol, module->symbols) {
        uintptr_t start = module->base + symbol->offset;
        if (is_users_variable(symbol))
            append_region(regions, (Region){start, symbol->size, "a variable", true});
        if (symbol->kind == IMAGE_CONSTANTS)
            append_region(regions, (Region){start, symbol->size, "the module's constants", false});
    }
}

void checked_list_shared(const CheckedKernel *kernel, const CheckedBuiltIns *built_ins, Buffer *all,
                         Buffer *own) {
    uintptr_t base = (uintptr_t)built_ins->dynamic_shared - kernel->module->dynamic_shared_offset;
    EACH_IN (ImageSymbol, symbol, kernel->module->symbols) {
        if (symbol->kind != IMAGE_THREAD_VARIABLE) continue;
        void *start = (void *)(base + symbol->offset);
        bool is_built_in = start == built_ins->thread_index || start == built_ins->block_index ||
                           start == built_ins->block_size || start == built_ins->grid_size ||
                           start == (void *)built_ins->dynamic_shared;
        Region region = {(uintptr_t)start, symbol->size,
                         is_built_in ? "a built-in variable" : "a shared variable", !is_built_in};
        append_region(all, region);
        if (is_shared_of(kernel, symbol)) append_region(own, region);
    }
}

void checked_append_place(const CheckedModule *module, const void *site, Buffer *text) {
    Buffer lines = {0};
    // The byte before a return address is in the call.
    if (site) os_image_source_lines(&module->image, (uintptr_t)site - 1 - module->base, &lines);
    char *rest = NULL;
    for (char *line = lines.size ? strtok_r(lines.data, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest)) {
        const char *colon = strrchr(line, ':');
        long number = colon ? strtol(colon + 1, NULL, 10) : 0;
        if (!number || starts_with(line, EMBEDDED_SOURCE_PREFIX)) continue;
        buffer_printf(text, "%.*s:%ld", (int)(colon - line), line, number);
        break;
    }
    buffer_free(&lines);
}
