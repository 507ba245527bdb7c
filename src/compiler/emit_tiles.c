// Spells a bundle's tiles: where they lie, the code that fills them, and the loop that reads them.
#include "compiler/emit.h"
#include "compiler/passes.h"

#include <inttypes.h>

static const char *truth(bool holds) {
    return holds ? "true" : "false";
}

static void emit_input(Emitter *emitter, const Value *value) {
    const Loop *loop = emitter->tuning->tiles.loop;
    Buffer *source = emitter->source;
    buffer_printf(source, "        %s v%d; ", c_type(value->type), value->id);
    if (value == loop->counter)
        buffer_printf(source, "v%d = counter; ", value->id);
    else if (is_one_round_counter(emitter->tuning, value))
        emit_entering_move(emitter, value);
    else if (!emit_if_known(emitter, value))
        emit_statement(source, emitter->tuning, value, emitter->tuning->trusted[value->id]);
    buffer_printf(source, "\n");
}

// The function makes the load for any element, lane and round, in variables of its own.
static void emit_loader(Arena *arena, Emitter *emitter, const Tile *tile) {
    const Graph *graph = &emitter->program->graph;
    const Loop *loop = emitter->tuning->tiles.loop;
    unsigned char *is_input = NEW_ARRAY(arena, unsigned char, graph->value_count);
    mark_tile_inputs(emitter->tuning, emitter->bundle, loop, tile->load, is_input);
    const char *element = c_type(emitter->program->element);
    buffer_printf(emitter->source,
                  "    auto load%d = [&](int row, int ahead) {\n"
                  "        %s element = %s(copies.element_in(%s));\n"
                  "        int lane = copies.lane_in(%s), counter = v%d + ahead * %" PRId64 ";\n",
                  tile->load->id, element, element, tile->kind == TILE_OF_ELEMENTS ? "row" : "0",
                  tile->kind == TILE_OF_LANES ? "row" : "0", loop->counter->id, loop->step);
    EACH_VALUE (value, graph)
        if (is_input[(*value)->id]) emit_input(emitter, *value);
    buffer_printf(emitter->source, "        return v%d;\n    };\n", tile->load->id);
}

void emit_tiles(Arena *arena, Emitter *emitter) {
    const Tuning *tuning = emitter->tuning;
    EACH (tile, tuning->tiles) {
        buffer_printf(emitter->source, "    JW_SHARED jw_tile<%s, %d, %d, %s> tile%d;\n",
                      c_type(tile->load->type), tuning->tiles.depth, rows_of_tile(tuning->bundle, tile),
                      truth(warp_reads_one_row(tuning->bundle, tile)), tile->load->id);
        emit_loader(arena, emitter, tile);
    }
}

bool emit_if_tiled(const Emitter *emitter, const Value *load) {
    static const char *const ROWS[] = {[TILE_COMMON] = "0",
                                       [TILE_OF_ELEMENTS] = "copies.element_row(copy)",
                                       [TILE_OF_LANES] = "copies.lane_row(copy)"};
    EACH (tile, emitter->tuning->tiles) {
        if (tile->load != load) continue;
        buffer_printf(emitter->source, "v%d = tile%d.at(%s, tile_round); ", load->id, load->id,
                      ROWS[tile->kind]);
        return true;
    }
    return false;
}

void begin_tiled_loop(Emitter *emitter) {
    const Tiles *tiles = &emitter->tuning->tiles;
    const Loop *loop = tiles->loop;
    Buffer *source = emitter->source;
    buffer_printf(source, "for (;;) { ");
    emit_early(emitter, loop->limit, loop);
    buffer_printf(source, "const int tile_rounds = jw_rounds_in_tile<%d, %" PRId64 ">(v%d, jlong(",
                  tiles->depth, loop->step, loop->counter->id);
    emit_name(source, loop->limit);
    buffer_printf(source, ") + %d); if (!tile_rounds) break; JW_AWAIT_BLOCK(); ",
                  loop->includes_limit * (loop->step > 0 ? 1 : -1));
    EACH (tile, *tiles)
        buffer_printf(source, "tile%d.fill<Copies::threads, %s>(tile_rounds, load%d); ", tile->load->id,
                      truth(tile->runs_along_rows), tile->load->id);
    buffer_printf(source,
                  "JW_AWAIT_BLOCK(); %s for (int tile_round = 0; tile_round < tile_rounds; tile_round++) {\n",
                  emitter->is_hasty ? "JW_UNROLL_HASTILY" : "JW_UNROLL_PARTLY");
}

// The header runs once more than there are rounds.
void end_tiled_loop(Emitter *emitter) {
    const Loop *loop = emitter->tuning->tiles.loop;
    buffer_printf(emitter->source, "}\n");
    emit_bundled_values(emitter, loop->header);
    emit_goto(emitter, loop->header, side_of_loop(loop, false));
    buffer_printf(emitter->source, "\n");
}
