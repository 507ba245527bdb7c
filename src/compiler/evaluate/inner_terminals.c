// The terminal operations of inner streams, with the arithmetic of the JDK's sequential ones.
#include "base/pattern.h"
#include "compiler/evaluate/inner_stream.h"

#include <string.h>

// A sink's variables.
enum {
    RESULT,
    COUNT,
    COMPENSATION,
    SIMPLE_SUM
};

static Value *get(Evaluator *evaluator, const Sink *sink, int variable) {
    return variable_get(evaluator, sink->variables[variable]);
}

static void set(Evaluator *evaluator, const Sink *sink, int variable, Value *value) {
    variable_set(evaluator, sink->variables[variable], value);
}

static void add_to(Evaluator *evaluator, const Sink *sink, int variable, Value *amount) {
    if (amount)
        set(evaluator, sink, variable,
            build_op(evaluator, OP_ADD, amount->type, get(evaluator, sink, variable), amount));
}

// Returns the sink, with its result and count.
static Sink drain(Evaluator *evaluator, const InnerStream *stream,
                  void (*accept)(Evaluator *, Sink *, Value *), Value *function, Value *initial) {
    Sink sink = {accept, stream, .function = function};
    sink.variables[RESULT] = variable_new(evaluator, initial);
    sink.variables[COUNT] = variable_new(evaluator, build_long(evaluator, 0));
    for (int variable = COMPENSATION; variable <= SIMPLE_SUM && stream->type == TYPE_DOUBLE; variable++)
        sink.variables[variable] = variable_new(evaluator, value_zero(evaluator->graph, TYPE_DOUBLE));
    stream_drain(evaluator, stream, &sink);
    return sink;
}

static Value *choose(Evaluator *evaluator, Value *condition, Value *if_true, Value *if_false) {
    Join join = {0};
    Block *otherwise = build_branch(evaluator, condition);
    join_add(evaluator, &join, &if_true, 1);
    evaluator->block = otherwise;
    return join_last(evaluator, &join, if_false);
}

static Value *has_none(Evaluator *evaluator, const Sink *sink) {
    return build_op(evaluator, OP_EQ, TYPE_INT, get(evaluator, sink, COUNT), build_long(evaluator, 0));
}

static Value *optional(Evaluator *evaluator, const Sink *sink, JavaType type, Value *value) {
    static const char *const SUFFIXES[] = {
        [TYPE_INT] = "Int", [TYPE_LONG] = "Long", [TYPE_DOUBLE] = "Double", [TYPE_REFERENCE] = ""};
    Arena *arena = evaluator->graph->arena;
    const char *owner = arena_printf(arena, "java.util.Optional%s", SUFFIXES[type]);
    const char *result = arena_printf(arena, "Ljava/util/Optional%s;", SUFFIXES[type]);
    Join join = {0};
    Block *present = build_branch(evaluator, has_none(evaluator, sink));
    Value *empty =
        call_static(evaluator, (MemberName){owner, "empty", arena_printf(arena, "()%s", result)}, NULL, 0);
    join_add(evaluator, &join, &empty, 1);
    evaluator->block = present;
    MemberName of = {owner, "of", arena_printf(arena, "(%s)%s", erased_descriptor(type), result)};
    return join_last(evaluator, &join, call_static(evaluator, of, &value, 1));
}

static void accept_each(Evaluator *evaluator, Sink *sink, Value *value) {
    call_function(evaluator, sink->function, TYPE_VOID, value, NULL);
}

// A search ends the streams that a flatMap passes on.
static void accept_passed_on(Evaluator *evaluator, Sink *sink, Value *value) {
    accept_each(evaluator, sink, value);
    stop_unless(evaluator, sink, wants_output(evaluator));
}

static Value *for_each(Evaluator *evaluator, const InnerStream *stream, const Call *call) {
    bool is_stage =
        evaluator->frame && matches_pattern("java.util.stream.*Pipeline$*", current_class(evaluator)->name);
    Sink sink = {is_stage ? accept_passed_on : accept_each, stream, .function = call->arguments[1]};
    if (is_stage) stop_unless(evaluator, &sink, wants_output(evaluator));
    stream_drain(evaluator, stream, &sink);
    return NULL;
}

static void accept_counted(Evaluator *evaluator, Sink *sink, Value *value) {
    (void)value;
    add_to(evaluator, sink, COUNT, build_long(evaluator, 1));
}

// The JDK runs no stage if it knows the size.
static Value *count(Evaluator *evaluator, const InnerStream *stream, const Call *call) {
    (void)call;
    Value *size = stream_size(evaluator, stream);
    if (size) {
        build_order_check(evaluator, build_long(evaluator, 0), size);
        return size;
    }
    Sink sink = drain(evaluator, stream, accept_counted, NULL, build_int(evaluator, 0));
    return get(evaluator, &sink, COUNT);
}

static Value *minus(Evaluator *evaluator, Value *a, Value *b) {
    return build_op(evaluator, OP_SUB, TYPE_DOUBLE, a, b);
}

static void accept_summed(Evaluator *evaluator, Sink *sink, Value *value) {
    accept_counted(evaluator, sink, value);
    Value *sum = get(evaluator, sink, RESULT);
    if (value->type != TYPE_DOUBLE) {
        add_to(evaluator, sink, RESULT, build_conversion(evaluator, value, sum->type));
        return;
    }
    Value *term = minus(evaluator, value, get(evaluator, sink, COMPENSATION));
    Value *next = build_op(evaluator, OP_ADD, TYPE_DOUBLE, sum, term);
    set(evaluator, sink, COMPENSATION, minus(evaluator, minus(evaluator, next, sum), term));
    set(evaluator, sink, RESULT, next);
    add_to(evaluator, sink, SIMPLE_SUM, value);
}

// Infinite terms turn the compensated sum into a NaN.
static Value *final_sum(Evaluator *evaluator, const Sink *sink) {
    if (sink->stream->type != TYPE_DOUBLE) return get(evaluator, sink, RESULT);
    Value *sum = minus(evaluator, get(evaluator, sink, RESULT), get(evaluator, sink, COMPENSATION));
    Value *simple = get(evaluator, sink, SIMPLE_SUM);
    Value *is_infinite =
        call_static(evaluator, (MemberName){"java.lang.Double", "isInfinite", "(D)Z"}, &simple, 1);
    Value *is_nan = build_not(evaluator, build_op(evaluator, OP_EQ, TYPE_INT, sum, sum));
    return choose(evaluator, build_op(evaluator, OP_AND, TYPE_INT, is_nan, is_infinite), simple, sum);
}

static Value *sum(Evaluator *evaluator, const InnerStream *stream, const Call *call) {
    (void)call;
    Sink sink = drain(evaluator, stream, accept_summed, NULL, value_zero(evaluator->graph, stream->type));
    return final_sum(evaluator, &sink);
}

static Value *average(Evaluator *evaluator, const InnerStream *stream, const Call *call) {
    (void)call;
    JavaType type = stream->type == TYPE_DOUBLE ? TYPE_DOUBLE : TYPE_LONG;
    Sink sink = drain(evaluator, stream, accept_summed, NULL, value_zero(evaluator->graph, type));
    Value *total = build_conversion(evaluator, final_sum(evaluator, &sink), TYPE_DOUBLE);
    Value *terms = build_conversion(evaluator, get(evaluator, &sink, COUNT), TYPE_DOUBLE);
    return optional(evaluator, &sink, TYPE_DOUBLE, build_op(evaluator, OP_DIV, TYPE_DOUBLE, total, terms));
}

static void accept_reduced(Evaluator *evaluator, Sink *sink, Value *value) {
    set(evaluator, sink, RESULT,
        call_function(evaluator, sink->function, value->type, get(evaluator, sink, RESULT), value));
}

// Takes the first value as it is, and leaves the path for the others.
static Join take_first(Evaluator *evaluator, Sink *sink, Value *value) {
    Join first = {0};
    Block *later = build_branch(evaluator, has_none(evaluator, sink));
    set(evaluator, sink, RESULT, value);
    set(evaluator, sink, COUNT, build_long(evaluator, 1));
    join_add(evaluator, &first, &(Value *){NULL}, 1);
    evaluator->block = later;
    return first;
}

static void accept_reduced_from_first(Evaluator *evaluator, Sink *sink, Value *value) {
    Join done = take_first(evaluator, sink, value);
    accept_reduced(evaluator, sink, value);
    join_last(evaluator, &done, NULL);
}

static void accept_extreme(Evaluator *evaluator, Sink *sink, Value *value, Op op) {
    Join done = take_first(evaluator, sink, value);
    Value *best = get(evaluator, sink, RESULT), *zero = build_int(evaluator, 0);
    if (sink->function) {
        Value *order = call_by_name(evaluator, "compare", "(" OBJECT OBJECT ")I",
                                    (Value *[]){sink->function, best, value}, 3);
        join_unless(
            evaluator, &done,
            build_op(evaluator, OP_LT, TYPE_INT, op == OP_MIN ? zero : order, op == OP_MIN ? order : zero));
    }
    set(evaluator, sink, RESULT, sink->function ? value : build_op(evaluator, op, value->type, best, value));
    join_last(evaluator, &done, NULL);
}

static void accept_least(Evaluator *evaluator, Sink *sink, Value *value) {
    accept_extreme(evaluator, sink, value, OP_MIN);
}

static void accept_greatest(Evaluator *evaluator, Sink *sink, Value *value) {
    accept_extreme(evaluator, sink, value, OP_MAX);
}

static void accept_found(Evaluator *evaluator, Sink *sink, Value *value) {
    set(evaluator, sink, RESULT, value);
    accept_counted(evaluator, sink, value);
    stop_unless(evaluator, sink, build_int(evaluator, 0));
}

static Value *select_one(Evaluator *evaluator, const InnerStream *stream, const Call *call) {
    void (*accept)(Evaluator *, Sink *, Value *) = strcmp(call->name, "min") == 0   ? accept_least
                                                   : strcmp(call->name, "max") == 0 ? accept_greatest
                                                   : strcmp(call->name, "reduce") == 0
                                                       ? accept_reduced_from_first
                                                       : accept_found;
    Sink sink = drain(evaluator, stream, accept, call->count > 1 ? call->arguments[1] : NULL,
                      value_zero(evaluator->graph, stream->type));
    return optional(evaluator, &sink, stream->type, get(evaluator, &sink, RESULT));
}

static Value *reduce(Evaluator *evaluator, const InnerStream *stream, const Call *call) {
    if (call->count == 2) return select_one(evaluator, stream, call);
    Sink sink = drain(evaluator, stream, accept_reduced, call->arguments[2], call->arguments[1]);
    return get(evaluator, &sink, RESULT);
}

// The result holds the outcome of the test that settles the matter.
static void accept_matched(Evaluator *evaluator, Sink *sink, Value *value) {
    Value *outcome = call_function(evaluator, sink->function, TYPE_BOOLEAN, value, NULL);
    Join goes_on = {0};
    join_unless(evaluator, &goes_on,
                build_op(evaluator, OP_EQ, TYPE_INT, outcome, get(evaluator, sink, RESULT)));
    accept_counted(evaluator, sink, value);
    stop_unless(evaluator, sink, build_int(evaluator, 0));
    join_last(evaluator, &goes_on, NULL);
}

static Value *match(Evaluator *evaluator, const InnerStream *stream, const Call *call) {
    Sink sink = drain(evaluator, stream, accept_matched, call->arguments[1],
                      build_int(evaluator, strcmp(call->name, "allMatch") != 0));
    Value *unsettled = has_none(evaluator, &sink);
    return strcmp(call->name, "anyMatch") == 0 ? build_not(evaluator, unsettled) : unsettled;
}

static void accept_stored(Evaluator *evaluator, Sink *sink, Value *value) {
    store_element(evaluator, sink->function,
                  build_conversion(evaluator, get(evaluator, sink, COUNT), TYPE_INT), value);
    accept_counted(evaluator, sink, value);
}

// No stage but flatMap makes more values than it gets.
static Value *most_values(Evaluator *evaluator, const InnerStream *stream) {
    Value *size = NULL;
    while (stream && !stream->adds_values && !(size = stream_size(evaluator, stream))) {
        if (stream->limit) return stream->limit;
        stream = stream->upstream;
    }
    return size ? size : build_exit(evaluator, REASON_INNER_STREAM, "an array of unknown size");
}

// `generator` makes the array, unless its elements are primitive.
static Value *fill_array(Evaluator *evaluator, const InnerStream *stream, Value *generator) {
    Value *room = most_values(evaluator, stream), *zero = build_int(evaluator, 0);
    if (generator && !stream_size(evaluator, stream))
        build_exit(evaluator, REASON_INNER_STREAM, "toArray after filter");
    build_order_check(evaluator, build_long(evaluator, 0), room);
    build_order_check(evaluator, room, build_long(evaluator, INT32_MAX));
    room = build_conversion(evaluator, room, TYPE_INT);
    Value *array = generator ? call_function(evaluator, generator, TYPE_REFERENCE, room, NULL)
                             : new_primitive_array(evaluator, stream->type, room);
    build_check(evaluator, build_op(evaluator, OP_EQ, TYPE_INT, array_length(evaluator, array), room),
                REASON_THROW, NULL);
    Sink sink = drain(evaluator, stream, accept_stored, array, array);
    if (!evaluator->block || stream_size(evaluator, stream)) return array;
    Value *length = build_conversion(evaluator, get(evaluator, &sink, COUNT), TYPE_INT);
    Value *exact =
        new_primitive_array(evaluator, stream->type, build_op(evaluator, OP_MIN, TYPE_INT, length, room));
    copy_elements(evaluator, array, zero, exact, zero, length);
    return exact;
}

Value *stream_to_array(Evaluator *evaluator, const InnerStream *stream) {
    return fill_array(evaluator, stream, NULL);
}

static Value *to_array(Evaluator *evaluator, const InnerStream *stream, const Call *call) {
    if (stream->type == TYPE_REFERENCE && call->count == 1)
        return build_exit(evaluator, REASON_INNER_STREAM, "toArray()");
    return fill_array(evaluator, stream, call->count > 1 ? call->arguments[1] : NULL);
}

static Value *statistics(Evaluator *evaluator, const InnerStream *stream, const Call *call) {
    Linker *linker = evaluator->linker;
    JavaClass *type = linker->find_class(linker, NULL, result_of(call->descriptor));
    Value *summary = new_object(evaluator, type, type ? type->name : call->name);
    if (!summary || !type) return NULL;
    Call construct = {"<init>", "()V", &summary, 1, linker->find_static(linker, type, "<init>", "()V"),
                      false};
    if (!construct.method) return build_exit(evaluator, REASON_NOT_READY, type->name);
    call_bytecode(evaluator, &construct);
    drain(evaluator, stream, accept_each, summary, summary);
    return summary;
}

static void accept_collected(Evaluator *evaluator, Sink *sink, Value *value) {
    call_function(evaluator, sink->function, TYPE_VOID, get(evaluator, sink, RESULT), value);
}

static Value *part_of(Evaluator *evaluator, Value *collector, const char *name, const char *interface) {
    return call_by_name(evaluator, name,
                        arena_printf(evaluator->graph->arena, "()Ljava/util/function/%s;", interface),
                        &collector, 1);
}

static Value *collect(Evaluator *evaluator, const InnerStream *stream, const Call *call) {
    Value *collector = call->count == 2 ? call->arguments[1] : NULL;
    Value *supplier = collector ? part_of(evaluator, collector, "supplier", "Supplier") : call->arguments[1];
    Value *container = call_function(evaluator, supplier, TYPE_REFERENCE, NULL, NULL);
    Held held = {collector ? part_of(evaluator, collector, "accumulator", "BiConsumer") : call->arguments[2],
                 evaluator->held};
    evaluator->held = &held;
    drain(evaluator, stream, accept_collected, held.value, container);
    evaluator->held = held.next;
    if (!collector) return container;
    return call_function(evaluator, part_of(evaluator, collector, "finisher", "Function"), TYPE_REFERENCE,
                         container, NULL);
}

Value *call_terminal(Evaluator *evaluator, const InnerStream *stream, const Call *call) {
    static const struct {
        const char *name;
        Value *(*build)(Evaluator *, const InnerStream *, const Call *);
    } TERMINALS[] = {{"forEach", for_each},   {"forEachOrdered", for_each},
                     {"count", count},        {"sum", sum},
                     {"average", average},    {"min", select_one},
                     {"max", select_one},     {"findFirst", select_one},
                     {"findAny", select_one}, {"reduce", reduce},
                     {"anyMatch", match},     {"allMatch", match},
                     {"noneMatch", match},    {"toArray", to_array},
                     {"collect", collect},    {"summaryStatistics", statistics}};
    for (size_t row = 0; row < COUNT_OF(TERMINALS); row++)
        if (strcmp(call->name, TERMINALS[row].name) == 0)
            return TERMINALS[row].build(evaluator, stream, call);
    return build_exit(evaluator, REASON_INNER_STREAM, call->name);
}
