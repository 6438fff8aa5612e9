#include "system/build.h"

#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <uv.h>

#include "base/memory.h"

enum { MOST_BYTES = 32 };

static char build_id[2 * MOST_BYTES + 1];

static void read_notes(const unsigned char *notes, size_t size, size_t alignment)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t content = roundup(at + sizeof *note + note->n_namesz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0)
            for (size_t i = 0; i < MIN(note->n_descsz, MOST_BYTES); i++)
                (void)snprintf(build_id + 2 * i, 3, "%02x", notes[content + i]);
        at = roundup(content + note->n_descsz, alignment);
    }
}

// The executable is the first object, so the walk ends there.
static int read_executable(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size, (void)data;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < TB_END(object->dlpi_phdr, object->dlpi_phnum);
         segment++)
        if (segment->p_type == PT_NOTE) // NOLINTNEXTLINE(performance-no-int-to-ptr)
            read_notes((const void *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz, segment->p_align);
    return 1;
}

static void find_build_id(void)
{
    dl_iterate_phdr(read_executable, NULL);
}

const char *tb_build_id(void)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, find_build_id);
    return build_id;
}
