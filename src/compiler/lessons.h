// What earlier attempts to compile a call have found out. A lesson names its subject by a hash, because each
// attempt describes the classes anew.
#pragma once

#include "compiler/budget.h"
#include "compiler/world.h"

typedef enum {
    LESSON_POOL,     // all objects of this class are in one table: they link to each other, or are shared
    LESSON_SAMPLE,   // this slot may hold objects like the sample
    LESSON_FUNCTION, // this method is recursive, and cannot be inlined
    LESSON_CUT,      // this call is too large
    LESSON_OUTPUTS   // an element may have several; there is no subject
} LessonKind;

typedef struct {
    LessonKind kind;
    uint64_t subject;
    JavaObject sample;
} Lesson;

typedef struct {
    Lesson at[MAX_LESSONS];
    int count;
    int steps; // of evaluation, so far
} Lessons;

uint64_t subject_named(uint64_t within, const char *name);
// Takes over the sample. False if there is no room.
bool lessons_add(Lessons *lessons, const World *world, Lesson lesson);
bool lessons_have(const Lessons *lessons, LessonKind kind, uint64_t subject);
int lessons_count(const Lessons *lessons, LessonKind kind);
void lessons_release(Lessons *lessons, const World *world);
