#include "compiler/lessons.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t subject_named(uint64_t within, const char *name) {
    return XXH64(name, strlen(name), within);
}

bool lessons_add(Lessons *lessons, const World *world, Lesson lesson) {
    bool has_room = lessons->count < MAX_LESSONS;
    if (has_room)
        lessons->at[lessons->count++] = lesson;
    else
        world->release(lesson.sample);
    return has_room;
}

bool lessons_have(const Lessons *lessons, LessonKind kind, uint64_t subject) {
    EACH (lesson, *lessons)
        if (lesson->kind == kind && lesson->subject == subject) return true;
    return false;
}

int lessons_count(const Lessons *lessons, LessonKind kind) {
    int count = 0;
    EACH (lesson, *lessons) count += lesson->kind == kind;
    return count;
}

void lessons_release(Lessons *lessons, const World *world) {
    EACH (lesson, *lessons) world->release(lesson->sample);
    lessons->count = 0;
}
