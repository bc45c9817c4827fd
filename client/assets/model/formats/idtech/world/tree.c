/* tree.c: a world's cells, and the planes that lead to them. */
#include "draft.h"
#include "vectors.h"

#include <stdlib.h>

/* A cell sees itself, whatever the file says. */
static void add_sights(kiln_builder *builder, kiln_world_draft *draft, const uint8_t *bits, uint32_t count,
                       uint32_t own_bit)
{
    kiln_span run = { 0 };
    for (uint32_t i = 0; i <= count; i++) {
        if (i < count && (bits[i / 8] >> i % 8 & 1 || i == own_bit)) {
            run = (kiln_span){ run.count ? run.first : i + 1, run.count + 1 };
        } else if (run.count) {
            kiln_draft_append(builder, &draft->sights, &run, 1);
            run.count = 0;
        } else if (i < count && !bits[i / 8] && i / 8 != own_bit / 8) {
            i |= 7;
        }
    }
}

uint32_t kiln_world_add_cell(kiln_builder *builder, const uint32_t *faces, uint32_t face_count,
                             const uint8_t *sights, uint32_t sight_bits)
{
    kiln_world_draft *draft = kiln_draft_of(builder);
    if (!draft)
        return 0;
    kiln_cell cell = { .surfaces = { draft->cell_faces.count, face_count },
                       .sights.first = draft->sights.count };
    kiln_draft_append(builder, &draft->cell_faces, faces, face_count);
    if (sights)
        add_sights(builder, draft, sights, sight_bits, draft->cells.count);
    cell.sights.count = draft->sights.count - cell.sights.first;
    return kiln_builder_push(builder, &draft->cells, &cell, "leaves");
}

/* `listers` has the last cell that listed each surface. */
static void list_cell(kiln_builder *builder, kiln_world_draft *draft, uint32_t number,
                      const uint32_t *face_surfaces, uint32_t *listers)
{
    kiln_cell *cell = &draft->cells.items[number - 1];
    const kiln_span faces = cell->surfaces;
    cell->surfaces = (kiln_span){ draft->cell_surfaces.count, 0 };
    for (uint32_t i = 0; i < faces.count; i++) {
        const uint32_t surface = face_surfaces[draft->cell_faces.items[faces.first + i]];
        if (!surface || listers[surface - 1] == number)
            continue;
        listers[surface - 1] = number;
        kiln_draft_append(builder, &draft->cell_surfaces, &(uint32_t){ surface - 1 }, 1);
        cell->surfaces.count++;
    }
}

void kiln_draft_list_surfaces(kiln_builder *builder, kiln_world_draft *draft, const uint32_t *face_surfaces)
{
    uint32_t *listers = kiln_builder_scratch(builder, draft->surfaces.count, sizeof *listers);
    for (uint32_t cell = 1; listers && cell <= draft->cells.count; cell++)
        list_cell(builder, draft, cell, face_surfaces, listers);
    free(listers);
}

typedef struct {
    kiln_builder *builder;
    kiln_world_tree tree;
    uint32_t *queue;   /* the file's node for each split, in the order that they are found */
    uint32_t *parents; /* of each of the file's nodes, plus 1; 0 until it is found */
    uint32_t found;
} walk;

static void refuse_second_visit(const walk *w, uint32_t parent, uint32_t child)
{
    uint32_t above = parent;
    while (above != child && above != (uint32_t)w->tree.root)
        above = w->parents[above] - 1;
    if (above == child)
        kiln_builder_fail(w->builder, KILN_ERR_FILE, "the tree has a cycle: node %u leads back to node %u",
                          parent, child);
    else
        kiln_builder_fail(w->builder, KILN_ERR_FILE,
                          "the tree is tangled: node %u is a child of nodes %u and %u", child,
                          w->parents[child] - 1, parent);
}

/* Gives the side of a kiln_split. */
static int32_t visit(walk *w, uint32_t parent, int32_t child)
{
    const bool is_leaf = child < 0;
    const uint32_t index = is_leaf ? -1 - child : child;
    const uint32_t count = is_leaf ? w->tree.leaf_count : w->tree.fork_count;
    if (index >= count) {
        kiln_builder_fail(w->builder, KILN_ERR_FILE, "the tree leads to %s %u, but there are only %u",
                          is_leaf ? "leaf" : "node", index, count);
        return 0;
    }
    if (is_leaf)
        return -(int32_t)w->tree.leaf_cells[index];
    if (w->parents[index]) {
        refuse_second_visit(w, parent, index);
        return 0;
    }
    w->parents[index] = parent + 1;
    w->queue[w->found] = index;
    return (int32_t)w->found++;
}

void kiln_world_set_tree(kiln_builder *builder, kiln_world_tree tree)
{
    kiln_world_draft *draft = kiln_draft_of(builder);
    walk w = { builder, tree, kiln_builder_scratch(builder, tree.fork_count, sizeof *w.queue),
               kiln_builder_scratch(builder, tree.fork_count, sizeof *w.parents), 0 };
    if (kiln_builder_ok(builder))
        visit(&w, 0, tree.root);
    for (uint32_t i = 0; i < w.found && kiln_builder_ok(builder); i++) {
        const kiln_world_fork *fork = &tree.forks[w.queue[i]];
        kiln_split split = { .front = visit(&w, w.queue[i], fork->children[0]) };
        split.back = visit(&w, w.queue[i], fork->children[1]);
        memcpy(split.plane, fork->plane, sizeof split.plane);
        if (kiln_count_finite(split.plane, 4) < 4)
            kiln_builder_fail(builder, KILN_ERR_FILE, "the plane of node %u is not finite", w.queue[i]);
        kiln_draft_append(builder, &draft->splits, &split, 1);
    }
    free(w.queue);
    free(w.parents);
}
