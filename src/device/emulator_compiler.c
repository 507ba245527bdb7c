// A build preprocesses the source to learn the names of its kernels, adds an entry for each, and compiles
// that. It works in a temporary folder, which is gone by the time the library is used.
#include "device/emulator_compiler.h"

#include "base/embedded.h"
#include "base/os_process.h"
#include "device/contract.h"
#include "device/disk_cache.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

extern const EmbeddedFile emulator_shim[];

#define ENTRY_PREFIX "jwarp_entry_"
#define KERNEL_MARK "__attribute__((jwarp_kernel))"

// Like NVRTC, offer no standard headers. Leaving out the C++ library also saves most of the time to link.
#define COMPILE_OPTIONS                                                                                 \
    "-std=c++17", "-O1", "-ffp-contract=off", "-fno-math-errno", "-fno-exceptions", "-fno-rtti",        \
        "-fno-threadsafe-statics", "-fno-stack-protector", "-fvisibility=hidden", "-fPIC", "-nostdinc", \
        "-w", "-pipe"
#define LINK_OPTIONS "-shared", "-nodefaultlibs", "-lm", "-lc", "-lgcc"

static bool split_command(HostCompiler *compiler, const char *command) {
    buffer_printf(&compiler->words, "%s", command);
    if (compiler->words.failed) return false;
    char *rest = NULL;
    int count = 0;
    for (char *word = strtok_r(compiler->words.data, " \t", &rest); word;
         word = strtok_r(NULL, " \t", &rest)) {
        if (count == MAX_COMPILER_WORDS) return false;
        compiler->command[count++] = word;
    }
    return count > 0;
}

bool host_compiler_find(HostCompiler *compiler, Error *error) {
    *compiler = (HostCompiler){0};
    const char *chosen = os_environment("CXX"), *command = chosen ? chosen : "c++";
    OsFileInfo info;
    // The whole of it comes first, since a path may have spaces in it.
    bool found =
        os_find_program(command, &compiler->program) ||
        (split_command(compiler, command) && os_find_program(compiler->command[0], &compiler->program));
    if (found && os_file_info(compiler->program.data, &info)) {
        compiler->command[0] = compiler->program.data;
        buffer_printf(&compiler->identity, "%s %s %" PRIu64 " %" PRId64, command, compiler->program.data,
                      info.size, info.modified);
        if (!compiler->identity.failed) return true;
    }
    host_compiler_free(compiler);
    if (chosen) return fail(error, "CXX=%s names no program; set it to a C++ compiler, or unset it", chosen);
    return fail(error,
                "the emulator needs a C++ compiler, but there is no c++ on PATH; install g++ or set CXX");
}

void host_compiler_free(HostCompiler *compiler) {
    buffer_free(&compiler->program);
    buffer_free(&compiler->words);
    buffer_free(&compiler->identity);
}

typedef struct {
    const HostCompiler *compiler;
    Buffer folder;
    Buffer shim, source, preprocessed, library; // paths in the folder
} Build;

static bool name_files(Build *build, Error *error) {
    buffer_printf(&build->shim, "%s/%s", build->folder.data, emulator_shim->name);
    buffer_printf(&build->source, "%s/kernel.cu", build->folder.data);
    buffer_printf(&build->preprocessed, "%s/kernel.ii", build->folder.data);
    buffer_printf(&build->library, "%s/kernel.so", build->folder.data);
    return !(build->shim.failed || build->source.failed || build->preprocessed.failed ||
             build->library.failed) ||
           fail(error, "out of memory");
}

static bool write_header(const Build *build, const SourceFile *header, Error *error) {
    if (strpbrk(header->name, "/\\"))
        return fail(error, "the name of the header %s has a folder", header->name);
    Buffer path = {0};
    buffer_printf(&path, "%s/%s", build->folder.data, header->name);
    bool written = path.failed ? fail(error, "out of memory")
                               : os_write_file(path.data, header->text, strlen(header->text), error);
    buffer_free(&path);
    return written;
}

// Runs the compiler on the source to make the file `product`, and reads that. `options` ends with NULL.
static bool run_compiler(const Build *build, const char *const *options, const char *product,
                         Buffer *contents, Error *error) {
    const char *const common[] = {
        COMPILE_OPTIONS, "-I",    build->folder.data, "-include", build->shim.data, "-o",
        product,         "-xc++", build->source.data, NULL};
    const char *const *parts[] = {build->compiler->command, common, options};
    Buffer arguments = {0}, log = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *const *word = parts[i]; *word; word++) buffer_append(&arguments, word, sizeof *word);
    buffer_append(&arguments, &(const char *){NULL}, sizeof(const char *));

    bool made = arguments.failed ? fail(error, "out of memory")
                                 : os_run((const char *const *)arguments.data, &log, error) &&
                                       os_read_file(product, contents, error);
    if (!made && log.size) fail_with_log(error, build->compiler->command[0], log.data);
    buffer_free(&arguments);
    buffer_free(&log);
    return made;
}

// A kernel's name is the word before the first parenthesis after its mark.
static void append_entries(const char *preprocessed, Buffer *source) {
    buffer_printf(source, "\n");
    for (const char *mark = preprocessed; (mark = strstr(mark, KERNEL_MARK));) {
        mark += strlen(KERNEL_MARK);
        const char *end = mark + strcspn(mark, "(");
        while (end > mark && isspace((unsigned char)end[-1])) end--;
        const char *name = end;
        while (name > mark && !isspace((unsigned char)name[-1])) name--;
        int length = (int)(end - name);
        // A kernel may be declared more than once.
        buffer_printf(source, "#ifndef JWARP_HAS_%.*s\n#define JWARP_HAS_%.*s\n", length, name, length, name);
        buffer_printf(source, "JWARP_ENTRY(" ENTRY_PREFIX "%.*s, %.*s)\n#endif\n", length, name, length,
                      name);
    }
}

static bool write_source(const Build *build, const Buffer *text, Error *error) {
    return text->failed ? fail(error, "out of memory")
                        : os_write_file(build->source.data, text->data, text->size, error);
}

static bool compile(const Build *build, const KernelSource *source, Buffer *binary, Error *error) {
    if (!os_write_file(build->shim.data, emulator_shim->bytes, emulator_shim->size, error)) return false;
    for (int i = 0; i < source->header_count; i++)
        if (!write_header(build, &source->headers[i], error)) return false;

    Buffer text = {0}, preprocessed = {0};
    // Messages should not name a folder that no longer exists.
    buffer_printf(&text, "#line 1 \"kernel.cu\"\n%s", source->text);
    bool compiled =
        write_source(build, &text, error) && run_compiler(build, (const char *[]){"-E", "-P", NULL},
                                                          build->preprocessed.data, &preprocessed, error);
    if (compiled) {
        append_entries(buffer_text(&preprocessed), &text);
        compiled =
            write_source(build, &text, error) &&
            run_compiler(build, (const char *[]){LINK_OPTIONS, NULL}, build->library.data, binary, error);
    }
    buffer_free(&text);
    buffer_free(&preprocessed);
    return compiled;
}

static OsLibrary *load_or_compile(const Build *build, const KernelSource *source, Error *error) {
    const char *recipe[] = {JWARP_VERSION,        build->compiler->identity.data,
                            emulator_shim->bytes, COMPILE_OPTIONS,
                            LINK_OPTIONS,         NULL};
    DiskCacheKey key = disk_cache_key(source, recipe);
    Buffer binary = {0};
    OsLibrary *library = NULL;
    if (disk_cache_load(key, &binary) && os_write_file(build->library.data, binary.data, binary.size, error))
        library = os_library_open(build->library.data, error);
    buffer_free(&binary);
    if (library) return library;

    os_remove(build->library.data);
    if (compile(build, source, &binary, error)) {
        library = os_library_open(build->library.data, error);
        if (library)
            disk_cache_store(key, &binary);
        else
            fail(error, "cannot load the kernel: %s; TMPDIR must name a folder whose files may be run",
                 error->text);
    }
    buffer_free(&binary);
    return library;
}

OsLibrary *emulator_build(const HostCompiler *compiler, const KernelSource *source, Error *error) {
    Build build = {.compiler = compiler};
    OsLibrary *library = NULL;
    if (os_make_temporary_folder(&build.folder, error)) {
        if (name_files(&build, error)) library = load_or_compile(&build, source, error);
        os_remove(build.folder.data);
    }
    Buffer *paths[] = {&build.folder, &build.shim, &build.source, &build.preprocessed, &build.library};
    for (size_t i = 0; i < COUNT_OF(paths); i++) buffer_free(paths[i]);
    return library;
}

EmulatorEntry *emulator_find_entry(OsLibrary *library, const char *kernel) {
    Buffer name = {0};
    buffer_printf(&name, ENTRY_PREFIX "%s", kernel);
    EmulatorEntry *entry = name.failed ? NULL : (EmulatorEntry *)os_library_symbol(library, name.data);
    buffer_free(&name);
    return entry;
}
