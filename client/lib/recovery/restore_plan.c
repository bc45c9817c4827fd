/* restore_plan.c: in what order a restore draws the journal's frames, and what must exist for each. */
#include "journal.h"

static bool draws_on(const kiln_saved *frame, uint64_t id)
{
    kiln_array_for_each(const kiln_drawn_target, target, &frame->targets)
        if (target->id == id)
            return true;
    return false;
}

/* A target that the frame shows may have been drawn again since. That later frame is then drawn before this
 * one, as well as in its turn. */
static bool add_frame(kiln_restore_plan *plan, kiln_journal *journal, kiln_saved *frame)
{
    kiln_id_array uses = { 0 };
    frame->is_visited = true;
    bool added = kiln_journal_reach_from_frame(journal, frame, &uses);
    kiln_journal_unmark(journal, &uses);
    kiln_array_for_each(const uint64_t, id, &uses) {
        kiln_saved *source = kiln_journal_find(journal, *id, KILN_KIND_ANY)->frame;
        if (added && source && !source->is_visited && !draws_on(frame, *id))
            added = add_frame(plan, journal, source);
    }
    kiln_array_finish(&uses);
    return added && kiln_array_append(&plan->redraws, &(kiln_redraw){ .frame = frame }, 1);
}

/* A frame is the first to reach some resources when going forwards, and others when going backwards. */
static bool find_lifetimes(kiln_restore_plan *plan, kiln_journal *journal)
{
    bool found = kiln_journal_reach_from_live(journal, &plan->lasting);
    kiln_array_for_each(kiln_redraw, redraw, &plan->redraws)
        found = found && kiln_journal_reach_from_frame(journal, redraw->frame, &redraw->first_uses);
    kiln_array_for_each(kiln_redraw, redraw, &plan->redraws)
        kiln_journal_unmark(journal, &redraw->first_uses);
    for (size_t i = plan->redraws.count; found && i-- > 0;) {
        kiln_redraw *redraw = &plan->redraws.items[i];
        found = kiln_journal_reach_from_frame(journal, redraw->frame, &redraw->last_uses);
    }
    kiln_array_for_each(kiln_redraw, redraw, &plan->redraws)
        kiln_journal_unmark(journal, &redraw->last_uses);
    kiln_journal_unmark(journal, &plan->lasting);
    return found;
}

/* A model is made while its materials are blank, so any that exist already are made again with it. */
static bool add_materials(const kiln_journal *journal, kiln_id_array *ids)
{
    for (size_t i = ids->count; i-- > 0;) {
        const kiln_journal_entry *model = kiln_journal_find(journal, ids->items[i], KILN_KIND_MODEL);
        for (size_t j = 0; model && j < model->uses.count; j++)
            if (kiln_journal_find(journal, model->uses.items[j], KILN_KIND_MATERIAL) &&
                !kiln_array_append(ids, &model->uses.items[j], 1))
                return false;
    }
    return true;
}

bool kiln_restore_plan_init(kiln_restore_plan *plan, kiln_journal *journal)
{
    const int64_t sweep_debt = journal->sweep_debt; /* none of this is a sweep's work */
    bool planned = true;
    *plan = (kiln_restore_plan){ 0 };
    kiln_array_for_each(kiln_saved *, frame, &journal->frames)
        planned = planned && add_frame(plan, journal, *frame);
    kiln_array_for_each(kiln_saved *, frame, &journal->frames)
        (*frame)->is_visited = false;
    planned = planned && find_lifetimes(plan, journal);
    kiln_array_for_each(kiln_redraw, redraw, &plan->redraws)
        planned = planned && add_materials(journal, &redraw->first_uses);
    journal->sweep_debt = sweep_debt;
    return planned;
}

void kiln_restore_plan_finish(kiln_restore_plan *plan)
{
    kiln_array_for_each(kiln_redraw, redraw, &plan->redraws) {
        kiln_array_finish(&redraw->first_uses);
        kiln_array_finish(&redraw->last_uses);
    }
    kiln_array_finish(&plan->redraws);
    kiln_array_finish(&plan->lasting);
}
