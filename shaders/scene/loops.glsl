// Counts the turns of a client's loops. The front end has put a call to kiln_turn in each, and
// daemon/back/gl/loops.h reads the note.
#ifdef KILN_LOOPS_OF_STAGE
layout(std430, binding = 3) coherent buffer kiln_Note { ivec4 kiln_note; };
layout(location = 900) uniform ivec2 kiln_limit; // the shader's number, and its turns
int kiln_turns_left = kiln_note.x == 0 ? kiln_limit.y : -1, kiln_last_line = 0;

bool kiln_turn(int line)
{
    kiln_last_line = kiln_turns_left == 0 ? max(line, 1) : kiln_last_line;
    return kiln_turns_left-- > 0;
}

#define KILN_FOR(header) for (header) if (!kiln_turn(__LINE__)) break; else
#define KILN_WHILE(condition) while (kiln_turn(__LINE__) && (condition))

// Not in the loop itself, since a software driver runs both sides of every branch.
bool kiln_end_loops()
{
    if (kiln_last_line != 0)
        kiln_note = ivec4(kiln_limit.x, KILN_LOOPS_OF_STAGE, kiln_last_line, kiln_limit.y);
    return true;
}
#else
bool kiln_end_loops()
{
    return true;
}
#endif
