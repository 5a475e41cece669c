#include "record/profilers/node_samples.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "input/json.h"
#include "input/source.h"

struct sample {
    int64_t node;
    double time_ns;
    double cpu_ns;
};

typedef PD_ARRAY(struct sample) sample_list;

static int64_t find_idle_node(struct pd_json profile) {
    int64_t id = -1;
    struct pd_json node;
    for (struct pd_json_cursor nodes = pd_json_items(pd_json_get(profile, "nodes"));
         pd_json_next_item(&nodes, &node);) {
        if (pd_text_is(pd_json_text(pd_json_get(pd_json_get(node, "callFrame"), "functionName")), "(idle)")) {
            pd_json_integer(pd_json_get(node, "id"), &id);
        }
    }
    return id;
}

static int compare_times(const void *a, const void *b, void *unused) {
    (void)unused;
    return PD_ORDER(((const struct sample *)a)->time_ns, ((const struct sample *)b)->time_ns);
}

/* The samples sorted by time. V8 writes some of them out of order. */
static sample_list list_samples(struct pd_json profile) {
    sample_list samples = {0};
    double clock_us = 0;
    pd_json_number(pd_json_get(profile, "startTime"), &clock_us);
    struct pd_json_cursor nodes = pd_json_items(pd_json_get(profile, "samples"));
    struct pd_json_cursor deltas = pd_json_items(pd_json_get(profile, "timeDeltas"));
    for (struct pd_json node, delta; pd_json_next_item(&nodes, &node) && pd_json_next_item(&deltas, &delta);) {
        int64_t id;
        double delta_us;
        if (pd_json_integer(node, &id) && pd_json_number(delta, &delta_us)) {
            clock_us += delta_us;
            PD_PUSH(samples, (struct sample){id, clock_us * 1000});
        }
    }
    pd_sort(samples.items, samples.count, sizeof *samples.items, compare_times, NULL);
    return samples;
}

/* Divides the CPU time between two readings among the samples between them. If there are no samples, it carries over to
 * the next interval that has some. If all are idle, it is dropped, since it is only the cost of being sampled. */
static void share_out(const sample_list *samples, const pd_cpu_readings *readings, int64_t idle_node) {
    if (!samples->count) {
        return;
    }
    size_t next = 0;
    /* The CPU time that the thread used before sampling began is not charged to the first samples. */
    double sampled_ns = fmax(0, readings->items->time_ns - samples->items->time_ns);
    double shared_ns = fmax(0, readings->items->cpu_ns - sampled_ns);
    PD_EACH (reading, *readings) {
        size_t first = next;
        double busy_count = 0;
        for (; next < samples->count && samples->items[next].time_ns <= reading->time_ns; next++) {
            busy_count += samples->items[next].node != idle_node;
        }
        for (size_t i = first; i < next; i++) {
            samples->items[i].cpu_ns =
                samples->items[i].node == idle_node ? 0 : (reading->cpu_ns - shared_ns) / busy_count;
        }
        shared_ns = next > first ? reading->cpu_ns : shared_ns;
    }
}

/* A sample lasts until the next, so each delta is the length of the sample before. */
static void write_samples(FILE *out, const sample_list *samples) {
    fputs("\"startTime\":0,\"samples\":[", out);
    const char *separator = "";
    PD_EACH (sample, *samples) {
        if (sample->cpu_ns > 0) {
            fprintf(out, "%s%lld", separator, (long long)sample->node);
            separator = ",";
        }
    }
    fputs("],\"timeDeltas\":[", out);
    separator = "";
    double delta_us = 0;
    double end_us = 0;
    PD_EACH (sample, *samples) {
        if (sample->cpu_ns > 0) {
            fprintf(out, "%s%.0f", separator, delta_us);
            separator = ",";
            delta_us = round(sample->cpu_ns / 1000);
            end_us += delta_us;
        }
    }
    fprintf(out, "],\"endTime\":%.0f}", end_us);
}

/* V8 writes the nodes first, and they stay as they are. */
static bool rewrite(const char *path, struct pd_text text, const sample_list *samples, struct pd_error *error) {
    struct pd_text nodes;
    if (!pd_text_starts(text, "{\"nodes\":") || !pd_text_split(text, "\"startTime\":", &nodes, NULL)) {
        return pd_fail(error, "%s: expected nodes and then startTime; this Node.js needs --clock wall", path);
    }
    unlink(path);
    FILE *out = fopen(path, "wxe");
    bool written = out != NULL;
    if (out) {
        fwrite(nodes.data, 1, nodes.size, out);
        write_samples(out, samples);
        written = !ferror(out);
        written &= fclose(out) == 0;
    }
    return written || pd_fail(error, "cannot write to %s: %s", path, strerror(errno));
}

bool pd_retime_cpuprofile(const char *path, const pd_cpu_readings *readings, struct pd_error *error) {
    struct pd_source *source = pd_source_open(path);
    struct pd_json_parser *parser = pd_json_parser_new();
    struct pd_text text = pd_source_take_rest(source);
    struct pd_json profile;
    struct pd_error unused;
    bool done = true;
    if (!source->failed && pd_json_parse(parser, text, &profile, &unused)) {
        sample_list samples = list_samples(profile);
        share_out(&samples, readings, find_idle_node(profile));
        bool has_cost = false;
        PD_EACH (sample, samples) {
            has_cost |= sample->cpu_ns > 0;
        }
        if (has_cost) {
            done = rewrite(path, text, &samples, error);
        } else {
            unlink(path);
        }
        PD_RELEASE(samples);
    }
    pd_json_parser_free(parser);
    pd_source_free(source);
    return done;
}
