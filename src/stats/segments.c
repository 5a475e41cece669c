#include "stats/segments.h"

#include <math.h>
#include <string.h>

/* To stay linear, the search keeps a limited number of candidates for the start of the last segment: the most recent
 * ones, and the best of the older ones. */
enum { RECENT_STARTS = 16, MOST_STARTS = 40 };

/* With fewer values, a slope would also fit what is really a step. */
enum { SHORTEST_SLOPE = 6 };

/* The 95% point of the likelihood ratio for the place of a break. */
static const double PLAUSIBLE_LOSS = 7.35;

/* Sums over all values before some position. x is a position, y a value and w its weight. */
struct sums {
    double count, w, wx, wxx, wy, wxy;
};

struct fitting {
    struct pd_sequence sequence;
    struct sums *sums;
};

static struct sums *running_sums(struct pd_sequence sequence) {
    struct sums *sums = PD_NEW(struct sums, sequence.count + 1);
    for (size_t at = 0; at < sequence.count; at++) {
        double w = sequence.weights[at];
        double x = (double)at;
        double y = sequence.values[at] - sequence.values[0];
        struct sums last = sums[at];
        sums[at + 1] = (struct sums){last.count + (w > 0), last.w + w,      last.wx + w * x,
                                     last.wxx + w * x * x, last.wy + w * y, last.wxy + w * x * y};
    }
    return sums;
}

/* Gives the sum of squares that the segment explains, less any penalty for its slope. */
static inline double fit(const struct fitting *fitting, size_t first, size_t end, struct pd_fitted_segment *segment) {
    const struct sums *a = &fitting->sums[first];
    const struct sums *b = &fitting->sums[end];
    *segment = (struct pd_fitted_segment){first, end, .weight = b->w - a->w};
    if (!(segment->weight > 0)) {
        return -INFINITY;
    }
    segment->mean = (b->wy - a->wy) / segment->weight;
    segment->centre = (b->wx - a->wx) / segment->weight;
    double gain = segment->mean * (b->wy - a->wy);
    double moment = b->wxx - a->wxx - segment->centre * (b->wx - a->wx);
    double product = b->wxy - a->wxy - segment->centre * (b->wy - a->wy);
    if (b->count - a->count >= SHORTEST_SLOPE && moment > 0 &&
        product * product > fitting->sequence.slope_penalty * moment) {
        segment->moment = moment;
        segment->slope = product / moment;
        gain += product * segment->slope - fitting->sequence.slope_penalty;
    }
    return gain;
}

static inline double gain_of(const struct fitting *fitting, size_t first, size_t end) {
    struct pd_fitted_segment unused;
    return fit(fitting, first, end, &unused);
}

struct start {
    size_t position;
    double before; /* the best score of all that precedes it, with its own penalty */
    double score;  /* with the segment from there to the present end */
};

static void drop_worst_old_start(struct start *starts, size_t *count) {
    size_t worst = 0;
    for (size_t i = 1; i < *count - RECENT_STARTS; i++) {
        worst = starts[i].score < starts[worst].score ? i : worst;
    }
    memmove(starts + worst, starts + worst + 1, (--*count - worst) * sizeof *starts);
}

/* The optimal partitioning algorithm. Returns the start of each segment, followed by the end of the sequence. */
static pd_ids find_breaks(const struct fitting *fitting) {
    size_t length = fitting->sequence.count;
    pd_id *last_starts = PD_NEW(pd_id, length + 1);
    struct start starts[MOST_STARTS] = {{0}};
    size_t count = 1;
    for (size_t end = 1; end <= length; end++) {
        double best = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            starts[i].score = starts[i].before + gain_of(fitting, starts[i].position, end);
            if (starts[i].score > best) {
                best = starts[i].score;
                last_starts[end] = (pd_id)starts[i].position;
            }
        }
        if (end < length && fitting->sequence.weights[end] > 0) {
            if (count == MOST_STARTS) {
                drop_worst_old_start(starts, &count);
            }
            starts[count++] = (struct start){end, best - fitting->sequence.penalties[end]};
        }
    }
    pd_ids breaks = {0};
    PD_PUSH(breaks, (pd_id)length);
    for (size_t end = length; end; end = last_starts[end]) {
        PD_PUSH(breaks, last_starts[end]);
    }
    pd_ids_reverse(breaks.items, breaks.count);
    free(last_starts);
    return breaks;
}

static double gain_of_split(const struct fitting *fitting, size_t first, size_t middle, size_t end) {
    return fitting->sequence.weights[middle] > 0 ? gain_of(fitting, first, middle) + gain_of(fitting, middle, end)
                                                 : -INFINITY;
}

/* Moves a break to its best position, which find_breaks may have discarded if the break is weak, and sets its
 * confidence interval. `around` holds the previous break, this one and the next. */
static void settle_break(const struct fitting *fitting, pd_id around[3], size_t range[2]) {
    double best = -INFINITY;
    for (pd_id at = around[0] + 1; at < around[2]; at++) {
        double score = gain_of_split(fitting, around[0], at, around[2]) - fitting->sequence.penalties[at];
        if (score > best) {
            best = score;
            around[1] = at;
        }
    }
    double least = gain_of_split(fitting, around[0], around[1], around[2]) - PLAUSIBLE_LOSS;
    range[0] = range[1] = around[1];
    for (size_t at = around[0] + 1; at < around[2]; at++) {
        if (gain_of_split(fitting, around[0], at, around[2]) >= least) {
            range[0] = at < range[0] ? at : range[0];
            range[1] = at > range[1] ? at : range[1];
        }
    }
}

pd_fitted_segments pd_fit_segments(struct pd_sequence sequence) {
    struct fitting fitting = {sequence, running_sums(sequence)};
    pd_ids breaks = find_breaks(&fitting);
    pd_fitted_segments segments = {0};
    size_t range[] = {0, 0};
    for (size_t i = 0; i + 1 < breaks.count; i++) {
        size_t next_range[] = {0, 0};
        if (i + 2 < breaks.count) {
            settle_break(&fitting, breaks.items + i, next_range);
        }
        struct pd_fitted_segment segment;
        fit(&fitting, breaks.items[i], breaks.items[i + 1], &segment);
        segment.mean += sequence.values[0];
        memcpy(segment.range, range, sizeof range);
        memcpy(range, next_range, sizeof range);
        PD_PUSH(segments, segment);
    }
    PD_RELEASE(breaks);
    free(fitting.sums);
    return segments;
}
