#include "formats/perf_data/machine.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "symbols/binary.h"

void pd_perf_machine_init(struct pd_perf_machine *machine, struct pd_perf_recording *recording) {
    *machine = (struct pd_perf_machine){.recording = recording};
    struct pd_text none = pd_text_of("");
    machine->kernel = pd_addresses_module(&machine->addresses, pd_text_of(PD_PERF_KERNEL), none,
                                          (struct pd_module){.kind = PD_MODULE_KERNEL});
    machine->unknown =
        pd_addresses_module(&machine->addresses, none, none, (struct pd_module){.kind = PD_MODULE_UNKNOWN});
}

void pd_perf_machine_release(struct pd_perf_machine *machine) {
    PD_EACH (task, machine->tasks) {
        PD_RELEASE(task->map);
    }
    PD_RELEASE(machine->tasks);
    pd_table_release(&machine->task_index);
    pd_addresses_release(&machine->addresses);
}

/* Tasks are kept after they exit, because their last samples can follow the exit record. */
static struct pd_perf_task *task_of(struct pd_perf_machine *machine, uint32_t tid) {
    pd_id index = pd_table_intern(&machine->task_index, pd_key_of_number(tid, 0), machine->tasks.count);
    if (index == machine->tasks.count) {
        PD_PUSH(machine->tasks, (struct pd_perf_task){.thread = PD_NONE});
    }
    return &machine->tasks.items[index];
}

const pd_memory_map *pd_perf_machine_map(struct pd_perf_machine *machine, uint32_t pid) {
    return &task_of(machine, pid)->map;
}

pd_id pd_perf_machine_name(struct pd_perf_machine *machine, uint32_t tid) {
    return task_of(machine, tid)->name;
}

pd_id pd_perf_machine_thread(struct pd_perf_machine *machine, uint32_t pid, uint32_t tid) {
    struct pd_profile *profile = machine->recording->reading->profile;
    struct pd_perf_task *task = task_of(machine, tid);
    if (task->thread == PD_NONE) {
        char *id = pd_format("%" PRId32 "/%" PRId32, (int32_t)pid, (int32_t)tid);
        struct pd_text name = tid || task->name ? pd_profile_text(profile, task->name) : pd_text_of("swapper");
        task->thread = pd_profile_thread(profile, name, pd_text_of(id));
        free(id);
    }
    return task->thread;
}

static void rename_task(struct pd_perf_task *task, pd_id name) {
    task->name = name;
    task->thread = PD_NONE;
}

static void read_name(struct pd_perf_machine *machine, struct pd_fields *fields) {
    pd_fields_u32(fields);
    struct pd_perf_task *task = task_of(machine, pd_fields_u32(fields));
    /* After an exec, keep the old mappings until new ones replace them: samples taken during the exec still have return
     * addresses in the old program. */
    rename_task(task, pd_profile_string(machine->recording->reading->profile, pd_fields_last_string(fields)));
}

static void read_fork(struct pd_perf_machine *machine, struct pd_fields *fields, uint16_t misc) {
    uint32_t pid = pd_fields_u32(fields);
    uint32_t parent_pid = pd_fields_u32(fields);
    uint32_t tid = pd_fields_u32(fields);
    pd_id name = task_of(machine, pd_fields_u32(fields))->name;
    rename_task(task_of(machine, tid), name);
    if (pid == parent_pid || pid != tid) {
        return;
    }
    pd_memory_map copy = {0};
    /* For a process that was already running, perf synthesises a fork and then lists the real mappings. */
    if (!(misc & PERF_RECORD_MISC_FORK_EXEC)) {
        const pd_memory_map *inherited = pd_perf_machine_map(machine, parent_pid);
        PD_EACH (mapping, *inherited) {
            PD_PUSH(copy, *mapping);
        }
    }
    struct pd_perf_task *child = task_of(machine, pid);
    machine->inherited_mappings += copy.count;
    PD_RELEASE(child->map);
    child->map = copy;
    machine->map_version++;
}

static bool is_anonymous(struct pd_text path) {
    static const char *const PREFIXES[] = {
        "//anon", "/dev/zero", "/anon_hugepage", "/memfd:", "/SYSV", "[anon", "[heap]", "[stack"};
    for (size_t i = 0; i < PD_COUNT_OF(PREFIXES); i++) {
        if (pd_text_starts(path, PREFIXES[i])) {
            return true;
        }
    }
    return false;
}

/* Gives the build id, which the caller frees, or else fills in the inode. */
static char *take_file_identity(struct pd_fields *fields, const struct pd_perf_record *record,
                                struct pd_module *module) {
    struct pd_text build_id = {0};
    if (record->type == PERF_RECORD_MMAP2) {
        if (record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
            size_t size = pd_fields_u32(fields) & 0xff;
            build_id = pd_text_first(pd_fields_bytes(fields, PD_PERF_BUILD_ID_SIZE), size);
        } else {
            pd_fields_u64(fields); /* the device */
            module->inode = pd_fields_u64(fields);
            module->generation = (uint32_t)pd_fields_u64(fields);
        }
        pd_fields_u64(fields); /* protection and flags */
    }
    return pd_build_id_of_bytes(build_id);
}

static void read_mapping(struct pd_perf_machine *machine, struct pd_fields *fields,
                         const struct pd_perf_record *record) {
    struct pd_addresses *addresses = &machine->addresses;
    uint32_t pid = pd_fields_u32(fields);
    pd_fields_u32(fields);
    struct pd_mapped_range mapping = {.start = pd_fields_u64(fields)};
    mapping.end = mapping.start + pd_fields_u64(fields);
    mapping.offset = pd_fields_u64(fields);
    struct pd_module module = {.kind = PD_MODULE_FILE};
    char *build_id = take_file_identity(fields, record, &module);
    struct pd_text path = pd_fields_last_string(fields);
    unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (mode == PERF_RECORD_MISC_KERNEL && pd_text_drop_prefix(&path, PD_PERF_KERNEL)) {
        /* The name ends with a symbol, and the offset is that symbol's address. */
        module = (struct pd_module){
            .kind = PD_MODULE_KERNEL, .anchor = pd_addresses_string(addresses, path), .anchor_address = mapping.offset};
        machine->kernel = pd_addresses_module(addresses, pd_text_of(PD_PERF_KERNEL), pd_text_of(build_id), module);
    } else if (mode == PERF_RECORD_MISC_USER && !(record->misc & PERF_RECORD_MISC_MMAP_DATA)) {
        if (is_anonymous(path)) {
            module = (struct pd_module){.kind = PD_MODULE_JIT, .pid = pid};
            path = pd_text_of("[JIT]");
            mapping.offset = mapping.start;
        } else if (pd_text_is(path, "[vdso]")) {
            mapping.offset = 0;
        }
        mapping.module = pd_addresses_module(addresses, path, pd_text_of(build_id), module);
        pd_memory_map_add(&task_of(machine, pid)->map, mapping);
    }
    machine->map_version++;
    free(build_id);
}

bool pd_perf_machine_update(struct pd_perf_machine *machine, const struct pd_perf_record *record) {
    struct pd_reading *reading = machine->recording->reading;
    struct pd_fields fields = {record->body};
    if (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2) {
        read_mapping(machine, &fields, record);
    } else if (record->type == PERF_RECORD_COMM) {
        read_name(machine, &fields);
    } else if (record->type == PERF_RECORD_FORK) {
        read_fork(machine, &fields, record->misc);
    }
    if (machine->inherited_mappings > PD_MAX_UNPACKED_BYTES / sizeof(struct pd_mapped_range)) {
        return pd_reading_fail_at_offset(reading, record->offset, "the forks copy more than %zu MiB of memory maps",
                                         PD_MAX_UNPACKED_BYTES >> 20);
    }
    return !fields.is_short || pd_reading_fail_at_offset(reading, record->offset,
                                                         "expected a longer record of type %" PRIu32, record->type);
}

void pd_perf_machine_apply_build_ids(struct pd_perf_machine *machine) {
    PD_EACH (module, machine->addresses.modules) {
        if (!module->build_id[0]) {
            module->build_id =
                pd_addresses_string(&machine->addresses, pd_perf_build_id_of(machine->recording, module->path));
        }
    }
}
