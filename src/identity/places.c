#include "identity/places.h"

#include "base/buffer.h"
#include "identity/unique_keys.h"

enum { WHOLE_PATH = -2, SAME_DIRECTORY = -1 };

struct place {
    struct pd_text path;
    pd_id partner; /* an index into the other side's places */
    uint32_t function_count;
    pd_id favourite; /* while voting: the place with which it shares most names */
    uint32_t votes;
};

struct side {
    const struct pd_profile *profile;
    PD_ARRAY(struct place) places;
    pd_id *of_function; /* PD_NONE where unknown */
    struct pd_table directories;
    size_t unpaired;
};

struct matching {
    enum pd_place_kind kind;
    struct side sides[2];
    pd_buffer scratch;
};

static void list_places(struct side *side, enum pd_place_kind kind) {
    const struct pd_profile *profile = side->profile;
    pd_id *of_string = pd_ids_new(pd_strings_count(&profile->strings));
    side->of_function = pd_ids_new(profile->functions.count);
    for (size_t i = 0; i < profile->functions.count; i++) {
        pd_id string = pd_function_place(profile->functions.items[i], kind);
        if (string && of_string[string] == PD_NONE) {
            struct pd_text path = pd_profile_text(profile, string);
            of_string[string] = (pd_id)side->places.count;
            PD_PUSH(side->places, (struct place){.path = path, .partner = PD_NONE, .favourite = PD_NONE});
            pd_table_set(&side->directories, pd_key_of_text(pd_path_directory(path)), 0);
        }
        if (string) {
            side->of_function[i] = of_string[string];
            side->places.items[of_string[string]].function_count++;
        }
    }
    side->unpaired = side->places.count;
    free(of_string);
}

static void pair(struct matching *matching, pd_id first, pd_id second) {
    matching->sides[0].places.items[first].partner = second;
    matching->sides[1].places.items[second].partner = first;
    matching->sides[0].unpaired--;
    matching->sides[1].unpaired--;
}

static bool both_have_unpaired(const struct matching *matching) {
    return matching->sides[0].unpaired && matching->sides[1].unpaired;
}

/* If the other side has this file's directory too, the checkout has not moved. A file of the same name elsewhere is
 * then a different file. */
static bool directory_is_shared(const struct matching *matching, int side, pd_id place) {
    struct pd_text directory = pd_path_directory(matching->sides[side].places.items[place].path);
    return matching->kind == PD_PLACE_FILE && directory.size &&
           pd_table_find(&matching->sides[!side].directories, pd_key_of_text(directory)) != PD_NONE;
}

static struct pd_key key_of(struct matching *matching, struct pd_text path, int step) {
    if (step < 0) {
        return step == WHOLE_PATH ? pd_key_of_text(path) : pd_path_stem_key(path, &matching->scratch);
    }
    return pd_path_ending_key(path, matching->kind, step, &matching->scratch);
}

static void pair_by_ending(struct matching *matching, int step) {
    struct pd_table by_ending[2] = {{0}, {0}};
    for (int side = 0; side < 2; side++) {
        for (pd_id i = 0; i < matching->sides[side].places.count; i++) {
            const struct place *place = &matching->sides[side].places.items[i];
            if (place->partner == PD_NONE && (step < 0 || !directory_is_shared(matching, side, i))) {
                pd_unique_add(&by_ending[side], key_of(matching, place->path, step), i);
            }
        }
    }
    size_t cursor = 0;
    for (pd_id first, second; pd_unique_next_pair(by_ending, &cursor, &first, &second);) {
        pair(matching, first, second);
    }
    pd_table_release(&by_ending[0]);
    pd_table_release(&by_ending[1]);
}

static void note_names(const struct side *side, struct pd_table *place_by_name) {
    for (size_t i = 0; i < side->profile->functions.count; i++) {
        pd_id place = side->of_function[i];
        struct pd_text name = pd_profile_text(side->profile, side->profile->functions.items[i].name);
        if (place != PD_NONE && side->places.items[place].partner == PD_NONE && !pd_text_is(name, "[unknown]")) {
            pd_unique_add(place_by_name, pd_key_of_text(name), place);
        }
    }
}

static void prefer(struct place *place, pd_id other, uint32_t votes) {
    if (votes >= place->votes) {
        place->favourite = votes > place->votes || place->favourite == other ? other : PD_NONE;
        place->votes = votes;
    }
}

static void count_shared_names(struct matching *matching) {
    struct pd_table by_name[2] = {{0}, {0}};
    struct pd_table votes = {0};
    note_names(&matching->sides[0], &by_name[0]);
    note_names(&matching->sides[1], &by_name[1]);
    size_t cursor = 0;
    for (pd_id first, second; pd_unique_next_pair(by_name, &cursor, &first, &second);) {
        struct pd_key key = pd_key_of_ids(first, second, 0);
        uint32_t count = pd_table_intern(&votes, key, 0) + 1;
        pd_table_set(&votes, key, count);
        prefer(&matching->sides[0].places.items[first], second, count);
        prefer(&matching->sides[1].places.items[second], first, count);
    }
    pd_table_release(&by_name[0]);
    pd_table_release(&by_name[1]);
    pd_table_release(&votes);
}

/* One shared name, such as `__init__`, proves little unless there is no other candidate at all. */
static void pair_renamed(struct matching *matching) {
    struct side *sides = matching->sides;
    bool no_other = matching->kind == PD_PLACE_MODULE ? sides[0].unpaired == 1 && sides[1].unpaired == 1
                                                      : sides[0].places.count == 1 && sides[1].places.count == 1;
    count_shared_names(matching);
    for (pd_id i = 0; i < sides[0].places.count; i++) {
        const struct place *first = &sides[0].places.items[i];
        if (first->favourite == PD_NONE) {
            continue;
        }
        const struct place *second = &sides[1].places.items[first->favourite];
        uint32_t fewer =
            first->function_count < second->function_count ? first->function_count : second->function_count;
        if (second->favourite == i && (no_other || (first->votes >= 2 && first->votes * 3 >= fewer))) {
            pair(matching, i, first->favourite);
        }
    }
}

static pd_id first_unpaired(const struct side *side) {
    pd_id place = 0;
    while (side->places.items[place].partner != PD_NONE) {
        place++;
    }
    return place;
}

static struct pd_places number_places(struct matching *matching) {
    struct pd_places result;
    for (int s = 0; s < 2; s++) {
        struct side *side = &matching->sides[s];
        for (size_t i = 0; i < side->profile->functions.count; i++) {
            pd_id place = side->of_function[i];
            if (s == 1 && place < side->places.count) {
                pd_id partner = side->places.items[place].partner;
                place = partner != PD_NONE ? partner : (pd_id)matching->sides[0].places.count + place;
            }
            side->of_function[i] = place + 1;
        }
        result.of_function[s] = side->of_function;
    }
    return result;
}

struct pd_places pd_places_match(const struct pd_profile *const profiles[2], enum pd_place_kind kind,
                                 bool names_are_places) {
    struct matching matching = {.kind = kind, .sides = {{.profile = profiles[0]}, {.profile = profiles[1]}}};
    struct side *sides = matching.sides;
    list_places(&sides[0], kind);
    list_places(&sides[1], kind);
    for (int step = WHOLE_PATH; step < PD_PATH_STEPS && both_have_unpaired(&matching); step++) {
        pair_by_ending(&matching, step);
    }
    if (!names_are_places && both_have_unpaired(&matching)) {
        pair_renamed(&matching);
    } else if (kind == PD_PLACE_MODULE && sides[0].unpaired == 1 && sides[1].unpaired == 1) {
        pair(&matching, first_unpaired(&sides[0]), first_unpaired(&sides[1]));
    }
    struct pd_places places = number_places(&matching);
    for (int side = 0; side < 2; side++) {
        PD_RELEASE(sides[side].places);
        pd_table_release(&sides[side].directories);
    }
    PD_RELEASE(matching.scratch);
    return places;
}

void pd_places_release(struct pd_places *places) {
    free(places->of_function[0]);
    free(places->of_function[1]);
}
