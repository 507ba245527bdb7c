// The sources and stages of inner streams. A parallel one runs in order, as it may.
#include "compiler/evaluate/inner_stream.h"

#include <string.h>

Value *call_function(Evaluator *evaluator, Value *function, JavaType result, Value *first, Value *second) {
    static const char *const APPLY[] = {
        [TYPE_VOID] = "accept",      [TYPE_BOOLEAN] = "test",         [TYPE_INT] = "applyAsInt",
        [TYPE_LONG] = "applyAsLong", [TYPE_DOUBLE] = "applyAsDouble", [TYPE_REFERENCE] = "apply"};
    static const char *const GET[] = {[TYPE_INT] = "getAsInt",
                                      [TYPE_LONG] = "getAsLong",
                                      [TYPE_DOUBLE] = "getAsDouble",
                                      [TYPE_REFERENCE] = "get"};
    if (!evaluator->block) return NULL;
    const char *descriptor =
        arena_printf(evaluator->graph->arena, "(%s%s)%s", first ? erased_descriptor(first->type) : "",
                     second ? erased_descriptor(second->type) : "", erased_descriptor(result));
    return call_by_name(evaluator, (first ? APPLY : GET)[result], descriptor,
                        (Value *[]){function, first, second}, 1 + (first != NULL) + (second != NULL));
}

// The value stays among the roots of any loop that the sink builds.
static void pass(Evaluator *evaluator, Sink *sink, Value *value) {
    Held held = {value, evaluator->held};
    evaluator->held = &held;
    if (evaluator->block) sink->accept(evaluator, sink, value);
    evaluator->held = held.next;
}

void stream_drain(Evaluator *evaluator, const InnerStream *stream, Sink *sink) {
    Held held[COUNT_OF(sink->variables)], *outer = evaluator->held;
    for (size_t index = 0; index < COUNT_OF(held); index++) {
        held[index] = (Held){sink->variables[index], evaluator->held};
        evaluator->held = &held[index];
    }
    if (evaluator->block) stream->produce(evaluator, stream, sink);
    evaluator->held = outer;
    join_last(evaluator, &sink->stop, NULL);
}

void stop_unless(Evaluator *evaluator, Sink *sink, Value *condition) {
    join_unless(evaluator, &sink->stop, condition);
}

static void produce_range(Evaluator *evaluator, const InnerStream *stream, Sink *sink) {
    BuiltLoop loop;
    pass(evaluator, sink, loop_begin_counting(evaluator, &loop, stream->operands[0], stream->operands[1]));
    loop_end(evaluator, &loop);
}

// The operands are the first index, the end, and an array or a list.
static void produce_indexed(Evaluator *evaluator, const InnerStream *stream, Sink *sink) {
    BuiltLoop loop;
    Value *index = loop_begin_counting(evaluator, &loop, stream->operands[0], stream->operands[1]);
    Value *source = stream->operands[2];
    pass(evaluator, sink,
         region_is_array(region_of(source))
             ? load_element(evaluator, source, index)
             : call_by_name(evaluator, "get", "(I)" OBJECT, (Value *[]){source, index}, 2));
    loop_end(evaluator, &loop);
}

static void produce_iterated(Evaluator *evaluator, const InnerStream *stream, Sink *sink) {
    Value *iterator =
        call_by_name(evaluator, "iterator", "()Ljava/util/Iterator;", (Value *[]){stream->operands[0]}, 1);
    Held held = {iterator, evaluator->held};
    evaluator->held = &held;
    BuiltLoop loop;
    loop_begin(evaluator, &loop);
    join_unless(evaluator, &loop.exits, call_by_name(evaluator, "hasNext", "()Z", &iterator, 1));
    pass(evaluator, sink, call_by_name(evaluator, "next", "()" OBJECT, &iterator, 1));
    loop_end(evaluator, &loop);
    evaluator->held = held.next;
}

static void produce_generated(Evaluator *evaluator, const InnerStream *stream, Sink *sink) {
    BuiltLoop loop;
    loop_begin(evaluator, &loop);
    pass(evaluator, sink, call_function(evaluator, stream->operands[0], stream->type, NULL, NULL));
    loop_end(evaluator, &loop);
}

// The operands are the seed, perhaps a test, and the step.
static void produce_sequence(Evaluator *evaluator, const InnerStream *stream, Sink *sink) {
    Value *test = stream->operands[2] ? stream->operands[1] : NULL, *step = stream->operands[test ? 2 : 1];
    Held held = {variable_new(evaluator, stream->operands[0]), evaluator->held};
    evaluator->held = &held;
    BuiltLoop loop;
    loop_begin(evaluator, &loop);
    Value *value = variable_get(evaluator, held.value);
    if (test) join_unless(evaluator, &loop.exits, call_function(evaluator, test, TYPE_BOOLEAN, value, NULL));
    pass(evaluator, sink, value);
    variable_set(evaluator, held.value, call_function(evaluator, step, stream->type, value, NULL));
    loop_end(evaluator, &loop);
    evaluator->held = held.next;
}

static void produce_sorted(Evaluator *evaluator, const InnerStream *stream, Sink *sink) {
    Held held = {stream_to_array(evaluator, stream->upstream), evaluator->held};
    evaluator->held = &held;
    InnerStream sorted = {
        .operands = {build_int(evaluator, 0), array_length(evaluator, held.value), held.value}};
    sort_elements(evaluator, held.value, stream->type, sorted.operands[0], sorted.operands[1]);
    if (evaluator->block) produce_indexed(evaluator, &sorted, sink);
    evaluator->held = held.next;
}

static void accept_mapped(Evaluator *evaluator, Sink *sink, Value *value) {
    pass(evaluator, sink->next, call_function(evaluator, sink->function, sink->stream->type, value, NULL));
}

static void accept_converted(Evaluator *evaluator, Sink *sink, Value *value) {
    JavaType type = sink->stream->type;
    pass(evaluator, sink->next,
         type == TYPE_REFERENCE ? build_box(evaluator, value, value->type)
                                : build_conversion(evaluator, value, type));
}

static void accept_peeked(Evaluator *evaluator, Sink *sink, Value *value) {
    call_function(evaluator, sink->function, TYPE_VOID, value, NULL);
    pass(evaluator, sink->next, value);
}

static void pass_if(Evaluator *evaluator, Sink *sink, Value *condition, Value *value) {
    Join dropped = {0};
    join_unless(evaluator, &dropped, condition);
    pass(evaluator, sink->next, value);
    join_last(evaluator, &dropped, NULL);
}

static void accept_filtered(Evaluator *evaluator, Sink *sink, Value *value) {
    pass_if(evaluator, sink, call_function(evaluator, sink->function, TYPE_BOOLEAN, value, NULL), value);
}

static void accept_while(Evaluator *evaluator, Sink *sink, Value *value) {
    stop_unless(evaluator, sink, call_function(evaluator, sink->function, TYPE_BOOLEAN, value, NULL));
    pass(evaluator, sink->next, value);
}

// Returns how many have come, this one included.
static Value *count_value(Evaluator *evaluator, Sink *sink) {
    Value *count = build_op(evaluator, OP_ADD, TYPE_LONG, variable_get(evaluator, sink->variables[0]),
                            build_long(evaluator, 1));
    variable_set(evaluator, sink->variables[0], count);
    return count;
}

static void accept_limited(Evaluator *evaluator, Sink *sink, Value *value) {
    pass(evaluator, sink->next, value);
    stop_unless(evaluator, sink,
                build_op(evaluator, OP_LT, TYPE_INT, count_value(evaluator, sink), sink->function));
}

static void accept_skipped(Evaluator *evaluator, Sink *sink, Value *value) {
    pass_if(evaluator, sink,
            build_op(evaluator, OP_LT, TYPE_INT, sink->function, count_value(evaluator, sink)), value);
}

static bool follows_use(const InnerStream *stream, const Block *block, bool *is_seen) {
    if (is_seen[block->id]) return false;
    is_seen[block->id] = true;
    EACH (use, stream->uses)
        if (*use == block) return true;
    EACH (from, block->predecessors)
        if (follows_use(stream, *from, is_seen)) return true;
    return false;
}

static bool is_closed(const InnerStream *stream) {
    return stream->is_closed || (stream->upstream && is_closed(stream->upstream));
}

// Each side of a branch may use it once, as in the JDK's own flatMap.
static bool can_be_used(const Evaluator *evaluator, const InnerStream *stream) {
    if (is_closed(stream)) return false;
    const Graph *graph = evaluator->graph;
    return !stream->uses.count ||
           !follows_use(stream, evaluator->block, NEW_ARRAY(graph->arena, bool, graph->blocks.count));
}

static InnerStream *take_stream(Evaluator *evaluator, Value *value, const char *use) {
    if (!evaluator->block) return NULL;
    if (value->op != OP_STREAM || !can_be_used(evaluator, value->stream)) {
        build_exit(evaluator, REASON_INNER_STREAM, use);
        return NULL;
    }
    PUSH(evaluator->graph->arena, value->stream->uses, evaluator->block);
    return value->stream;
}

static Value *changes_of(Evaluator *evaluator, Region *region, Value *list, void *context) {
    (void)context;
    JavaField *changes = evaluator->linker->find_field(evaluator->linker, region->type, "modCount");
    return changes && changes->type == TYPE_INT && !changes->owner->is_users
               ? read_field(evaluator, list, changes)
               : build_int(evaluator, 0);
}

static Value *size_of(Evaluator *evaluator, Value *list) {
    return call_by_name(evaluator, "size", "()I", &list, 1);
}

// A list that has changed would have made the JDK throw, or give other values.
static void check_unchanged(Evaluator *evaluator, const InnerStream *stream) {
    while (stream->upstream) stream = stream->upstream;
    if (!stream->version) return;
    Value *list = stream->operands[2], *version = for_each_target(evaluator, list, changes_of, NULL);
    build_check(evaluator, build_op(evaluator, OP_EQ, TYPE_INT, version, stream->version), REASON_THROW,
                NULL);
    build_check(evaluator,
                build_op(evaluator, OP_EQ, TYPE_INT, size_of(evaluator, list), stream->operands[1]),
                REASON_THROW, NULL);
}

static void accept_flattened(Evaluator *evaluator, Sink *sink, Value *value) {
    Held held = {call_function(evaluator, sink->function, TYPE_REFERENCE, value, NULL), evaluator->held};
    evaluator->held = &held;
    const InnerStream *inner = take_stream(evaluator, held.value, "flatMap");
    if (inner) {
        inner->produce(evaluator, inner, sink->next);
        check_unchanged(evaluator, inner);
    }
    evaluator->held = held.next;
}

static const struct Stage {
    const char *name; // or how several start
    void (*accept)(Evaluator *, Sink *, Value *);
    bool keeps_size;
} STAGES[] = {
    {"mapTo", accept_mapped, true},     {"mapMulti", NULL, false},           {"map", accept_mapped, true},
    {"boxed", accept_converted, true},  {"as", accept_converted, true},      {"peek", accept_peeked, true},
    {"filter", accept_filtered, false}, {"takeWhile", accept_while, false},  {"limit", accept_limited, false},
    {"skip", accept_skipped, false},    {"flatMap", accept_flattened, false}};

static void produce_stage(Evaluator *evaluator, const InnerStream *stream, Sink *next) {
    Sink sink = {stream->stage->accept, stream, next, .function = stream->operands[0]};
    if (sink.function && sink.function->type == TYPE_LONG)
        sink.variables[0] = variable_new(evaluator, build_long(evaluator, 0));
    if (sink.accept == accept_limited)
        stop_unless(evaluator, &sink,
                    build_op(evaluator, OP_LT, TYPE_INT, build_long(evaluator, 0), sink.function));
    stream_drain(evaluator, stream->upstream, &sink);
}

Value *stream_size(Evaluator *evaluator, const InnerStream *stream) {
    while (stream->keeps_size) stream = stream->upstream;
    if (stream->produce != produce_range && stream->produce != produce_indexed) return NULL;
    Value *from = build_conversion(evaluator, stream->operands[0], TYPE_LONG);
    Value *to = build_op(evaluator, OP_MAX, TYPE_LONG,
                         build_conversion(evaluator, stream->operands[1], TYPE_LONG), from);
    return build_op(evaluator, OP_SUB, TYPE_LONG, to, from);
}

// The value's operands keep what the stream holds among the roots.
static Value *make_stream(Evaluator *evaluator, const Call *call, InnerStream stream) {
    const char *result = result_of(call->descriptor) + strlen("Ljava/util/stream/");
    stream.type = *result == 'I'   ? TYPE_INT
                  : *result == 'L' ? TYPE_LONG
                  : *result == 'D' ? TYPE_DOUBLE
                                   : TYPE_REFERENCE;
    Value contents = {.op = OP_STREAM, .type = TYPE_REFERENCE};
    contents.stream = arena_copy(evaluator->graph->arena, &stream, sizeof stream);
    return build_list(evaluator, contents, call->arguments, call->count);
}

static void check_functions(Evaluator *evaluator, const Call *call) {
    for (int index = 0, count = parameter_count(call->descriptor); index < count; index++)
        if (strncmp(parameter_at(call->descriptor, index), "Ljava/util/", 11) == 0)
            build_check(
                evaluator,
                build_not(evaluator, build_is_null(evaluator, call->arguments[call->count - count + index])),
                REASON_NULL_POINTER, NULL);
}

Value *call_array_stream(Evaluator *evaluator, Call *call) {
    Value *array = call->arguments[0], *zero = build_int(evaluator, 0),
          *length = array_length(evaluator, array);
    Value *from = call->count > 1 ? call->arguments[1] : zero,
          *to = call->count > 1 ? call->arguments[2] : length;
    build_order_check(evaluator, zero, from);
    build_order_check(evaluator, from, to);
    build_order_check(evaluator, to, length);
    return make_stream(evaluator, call,
                       (InnerStream){.produce = produce_indexed, .operands = {from, to, array}});
}

// The user's own spliterator may differ from the other methods, and one of the JDK's classes bypasses them.
static bool splits_as_it_reads(Linker *linker, JavaClass *type) {
    static const char *const READERS[][2] = {
        {"get", "(I)" OBJECT}, {"size", "()I"}, {"iterator", "()Ljava/util/Iterator;"}};
    const JavaMethod *split = linker->find_method(linker, type, "spliterator", "()Ljava/util/Spliterator;");
    if (!split || split->owner->is_users) return false;
    for (size_t row = 0; row < COUNT_OF(READERS) && !(split->owner->access & ACCESS_INTERFACE); row++) {
        const JavaMethod *reader = linker->find_method(linker, type, READERS[row][0], READERS[row][1]);
        if (reader && reader->owner->is_users) return false;
    }
    return true;
}

Value *call_collection_stream(Evaluator *evaluator, Call *call) {
    Linker *linker = evaluator->linker;
    Value *collection = call->arguments[0];
    JavaClass *random_access = linker->find_class(linker, NULL, "Ljava/util/RandomAccess;");
    bool is_indexed = random_access;
    EACH (region, collection->targets.regions) {
        if (!splits_as_it_reads(linker, (*region)->type))
            return build_exit(evaluator, REASON_INNER_STREAM, "a spliterator of its own");
        is_indexed = is_indexed && linker->is_subtype(linker, (*region)->type, random_access);
    }
    if (!is_indexed)
        return make_stream(evaluator, call,
                           (InnerStream){.produce = produce_iterated, .operands = {collection}});
    InnerStream stream = {.produce = produce_indexed,
                          .operands = {build_int(evaluator, 0), size_of(evaluator, collection), collection}};
    stream.version = for_each_target(evaluator, collection, changes_of, NULL);
    return make_stream(evaluator, call, stream);
}

static Value *call_source(Evaluator *evaluator, Call *call) {
    InnerStream stream = {0};
    memcpy(stream.operands, call->arguments,
           MIN((size_t)call->count, COUNT_OF(stream.operands)) * sizeof(Value *));
    if (strcmp(call->name, "of") == 0 && call->descriptor[1] == '[')
        return call_array_stream(evaluator, call);
    if (strncmp(call->name, "range", 5) == 0) stream.produce = produce_range;
    if (strcmp(call->name, "generate") == 0) stream.produce = produce_generated;
    if (strcmp(call->name, "iterate") == 0) stream.produce = produce_sequence;
    if (!stream.produce) return build_exit(evaluator, REASON_INNER_STREAM, call->name);
    if (strcmp(call->name, "rangeClosed") == 0) {
        Value *last = stream.operands[1];
        stream.operands[1] =
            build_op(evaluator, OP_ADD, last->type, last, value_constant(evaluator->graph, last->type, 1));
        build_check(evaluator, build_op(evaluator, OP_LT, TYPE_INT, last, stream.operands[1]),
                    REASON_INNER_STREAM, "the largest number");
    }
    return make_stream(evaluator, call, stream);
}

static Value *call_stage(Evaluator *evaluator, Call *call, InnerStream *upstream) {
    InnerStream stream = {.upstream = upstream, .operands = {call->count > 1 ? call->arguments[1] : NULL}};
    if (strcmp(call->name, "sorted") == 0 && upstream->type != TYPE_REFERENCE) {
        stream.produce = produce_sorted;
        stream.keeps_size = true;
        return make_stream(evaluator, call, stream);
    }
    for (const struct Stage *stage = STAGES; stage < STAGES + COUNT_OF(STAGES) && !stream.stage; stage++)
        if (strncmp(call->name, stage->name, strlen(stage->name)) == 0) stream.stage = stage;
    if (!stream.stage || !stream.stage->accept) return build_exit(evaluator, REASON_INNER_STREAM, call->name);
    if (call->descriptor[1] == 'J')
        build_order_check(evaluator, build_long(evaluator, 0), stream.operands[0]);
    stream.produce = produce_stage;
    stream.keeps_size = stream.stage->keeps_size;
    stream.adds_values = stream.stage->accept == accept_flattened;
    if (stream.stage->accept == accept_limited) stream.limit = stream.operands[0];
    return make_stream(evaluator, call, stream);
}

Value *call_stream_method(Evaluator *evaluator, Call *call) {
    check_functions(evaluator, call);
    if (!evaluator->block) return NULL;
    if (!call->dispatches) return call_source(evaluator, call);
    Value *receiver = call->arguments[0];
    if (strcmp(call->name, "parallel") == 0 || strcmp(call->name, "sequential") == 0 ||
        strcmp(call->name, "unordered") == 0)
        return receiver->op == OP_STREAM ? receiver : build_exit(evaluator, REASON_INNER_STREAM, call->name);
    // It has no handlers, since onClose is an exit.
    if (strcmp(call->name, "close") == 0 && receiver->op == OP_STREAM) {
        receiver->stream->is_closed = true;
        return NULL;
    }
    InnerStream *stream = take_stream(evaluator, receiver, call->name);
    if (!stream) return NULL;
    if (strncmp(result_of(call->descriptor), "Ljava/util/stream/", 18) == 0)
        return call_stage(evaluator, call, stream);

    Held *outer = evaluator->held, *held = NEW_ARRAY(evaluator->graph->arena, Held, call->count);
    for (int index = 0; index < call->count; index++) {
        held[index] = (Held){call->arguments[index], evaluator->held};
        evaluator->held = &held[index];
    }
    Value *result = call_terminal(evaluator, stream, call);
    check_unchanged(evaluator, stream);
    evaluator->held = outer;
    return result;
}
