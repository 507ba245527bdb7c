// Branches on where a reference leads, so that each path knows its class.
#include "compiler/evaluate/evaluator.h"

Value *build_reference(Evaluator *evaluator, Region *region, Value *row) {
    Targets targets = targets_of(evaluator->graph->arena, region);
    return build(evaluator,
                 (Value){.op = OP_REFERENCE, .type = TYPE_REFERENCE, .region = region, .targets = targets},
                 row, NULL);
}

Value *build_row(Evaluator *evaluator, Value *reference) {
    return build_op(evaluator, OP_ROW_OF, TYPE_INT, reference, NULL);
}

static Value *narrow(Evaluator *evaluator, Value *reference, Targets targets) {
    if (!evaluator->block) return NULL;
    if (!targets.regions.count) return value_reference(evaluator->graph, NULL);
    Region *only = targets.regions.count == 1 && !targets.nullable ? targets.regions.at[0] : NULL;
    if (only && only->kind == REGION_SINGLE) return value_reference(evaluator->graph, only);
    if (targets_include(targets, reference->targets)) return reference;
    return build(evaluator, (Value){.op = OP_NARROW, .type = TYPE_REFERENCE, .targets = targets}, reference,
                 NULL);
}

static Value *leads_to(Evaluator *evaluator, Value *reference, Targets targets) {
    if (targets_include(targets, reference->targets)) return build_int(evaluator, 1);
    Value *id = build_op(evaluator, OP_REGION_OF, TYPE_INT, reference, NULL);
    Value *any = targets.nullable ? build_not(evaluator, id) : build_int(evaluator, 0);
    EACH (region, targets.regions)
        any = build_op(evaluator, OP_OR, TYPE_INT, any,
                       build_op(evaluator, OP_EQ, TYPE_INT, id, build_int(evaluator, (*region)->id)));
    return any;
}

Value *for_each_group(Evaluator *evaluator, Value *reference, RegionSorter *sort, RegionAction *action,
                      void *context) {
    if (!evaluator->block) return NULL;
    Arena *arena = evaluator->graph->arena;
    Targets left = reference->targets;
    if (reference->op == OP_STREAM) return build_exit(evaluator, REASON_INNER_STREAM, "an object's method");
    if (!left.regions.count) return build_exit(evaluator, REASON_NULL_POINTER, NULL);
    build_check(evaluator, build_not(evaluator, build_is_null(evaluator, reference)), REASON_NULL_POINTER,
                NULL);

    Join join = {0};
    while (left.regions.count && evaluator->block) {
        Targets group = {0}, rest = {0};
        Region *leader = left.regions.at[0];
        const void *first = sort(evaluator, leader, context);
        EACH (region, left.regions) {
            Targets *side =
                region == left.regions.at || sort(evaluator, *region, context) == first ? &group : &rest;
            PUSH(arena, side->regions, *region);
        }
        Block *otherwise =
            rest.regions.count ? build_branch(evaluator, leads_to(evaluator, reference, group)) : NULL;
        Value *narrowed = narrow(evaluator, reference, group);
        Value *result = narrowed ? action(evaluator, leader, narrowed, context) : NULL;
        join_add(evaluator, &join, &result, 1);
        evaluator->block = otherwise;
        left = rest;
    }
    return join_last(evaluator, &join, NULL);
}

static const void *sort_by_class(Evaluator *evaluator, Region *region, void *context) {
    (void)evaluator, (void)context;
    return region->type;
}

Value *for_each_class(Evaluator *evaluator, Value *reference, RegionAction *action, void *context) {
    return for_each_group(evaluator, reference, sort_by_class, action, context);
}

static const void *sort_by_region(Evaluator *evaluator, Region *region, void *context) {
    (void)evaluator, (void)context;
    return region;
}

Value *for_each_target(Evaluator *evaluator, Value *reference, RegionAction *action, void *context) {
    return for_each_group(evaluator, reference, sort_by_region, action, context);
}

// Only null gets past a class that is not loaded. A lambda may have more interfaces than is known here.
static Targets instances_of(Evaluator *evaluator, Value *reference, JavaClass *type, const char *name) {
    Targets instances = {0}, known = {.nullable = true};
    EACH (each, reference->targets.regions) {
        bool is_instance = type && (evaluator->linker->is_subtype(evaluator->linker, (*each)->type, type) ||
                                    ((*each)->lambda && lambda_is_marked_as((*each)->lambda, type)));
        if (is_instance) PUSH(evaluator->graph->arena, instances.regions, *each);
        bool is_in_doubt = !type || ((*each)->lambda && type->access & ACCESS_INTERFACE);
        if (is_instance || !is_in_doubt) PUSH(evaluator->graph->arena, known.regions, *each);
    }
    build_check(evaluator, leads_to(evaluator, reference, known), type ? REASON_BAD_CAST : REASON_NOT_READY,
                name);
    return instances;
}

Value *build_cast(Evaluator *evaluator, Value *reference, JavaClass *type, const char *name) {
    if (!evaluator->block || reference->op == OP_STREAM) return reference;
    Targets allowed = instances_of(evaluator, reference, type, name);
    allowed.nullable = reference->targets.nullable;
    build_check(evaluator, leads_to(evaluator, reference, allowed), REASON_BAD_CAST, name);
    return narrow(evaluator, reference, allowed);
}

Value *build_instance_test(Evaluator *evaluator, Value *reference, JavaClass *type, const char *name) {
    if (!evaluator->block) return NULL;
    if (!reference->targets.regions.count && !reference->targets.nullable)
        return build_exit(evaluator, REASON_INNER_STREAM, "instanceof");
    return leads_to(evaluator, reference, instances_of(evaluator, reference, type, name));
}

bool is_all_fresh(const Value *reference) {
    EACH (region, reference->targets.regions)
        if ((*region)->kind != REGION_FRESH) return false;
    return true;
}
