/* moves.c: GLSL for what a script does to texture coordinates and to vertices. */
#include "glsl.h"

/* Any run of scales, scrolls and transforms: uv becomes matrix * uv + offset + speed * time. */
typedef struct {
    mat2s matrix;
    vec2s offset, speed;
    bool scales, shears, shifts;
} linear_move;

static const linear_move no_move = { .matrix = { .m00 = 1, .m11 = 1 } };

static bool join(linear_move *run, const kiln_move *move)
{
    const float *n = move->numbers;
    if (move->kind == KILN_MOVE_SCROLL) {
        run->speed = glms_vec2_add(run->speed, (vec2s){ { n[0], n[1] } });
        run->shifts = true;
        return true;
    }
    const bool scales = move->kind == KILN_MOVE_SCALE;
    if (!scales && move->kind != KILN_MOVE_TRANSFORM)
        return false;
    const mat2s matrix = scales ? (mat2s){ .m00 = n[0], .m11 = n[1] }
                                : (mat2s){ .m00 = n[0], .m01 = n[1], .m10 = n[2], .m11 = n[3] };
    run->matrix = glms_mat2_mul(matrix, run->matrix);
    run->offset = glms_vec2_add(glms_mat2_mulv(matrix, run->offset), (vec2s){ { n[4], n[5] } });
    run->speed = glms_mat2_mulv(matrix, run->speed);
    run->scales = true;
    run->shears |= !scales;
    return true;
}

/* Whole turns of a picture are taken off a scroll, to keep its precision. */
static void write_run(kiln_glsl *glsl, const linear_move *run)
{
    const mat2s m = run->matrix;
    if (run->shears) {
        kiln_glsl_line(glsl, "uv = mat2(%s) * uv;", kiln_glsl_numbers(glsl, m.m00, m.m01, m.m10, m.m11));
        const char *p = kiln_glsl_numbers(glsl, run->offset.x, run->offset.y, run->speed.x, run->speed.y);
        kiln_glsl_line(glsl, "uv += %s.xy + fract(%s.zw * kiln_time);", p, p);
    } else if (run->scales || run->shifts) {
        const char *p = kiln_glsl_numbers(glsl, m.m00, m.m11, run->speed.x, run->speed.y);
        kiln_glsl_line(glsl, "uv = uv * %s.xy + fract(%s.zw * kiln_time);", p, p);
    }
}

static void write_uv_move(kiln_glsl *glsl, const kiln_move *move)
{
    const float *n = move->numbers;
    if (move->kind == KILN_MOVE_ROTATE) {
        kiln_glsl_line(glsl, "{ float a = TURN * fract(%s.x * kiln_time);",
                       kiln_glsl_numbers(glsl, n[0] / 360, 0, 0, 0));
        kiln_glsl_line(glsl, "  uv = mat2(cos(a), -sin(a), sin(a), cos(a)) * (uv - 0.5) + 0.5; }");
    } else if (move->kind == KILN_MOVE_ENTITY) {
        if (glsl->builder->rules.is_running)
            kiln_glsl_line(glsl, "uv += fract(kiln_entity_params[0].zw * kiln_time);");
    } else if (move->kind == KILN_MOVE_STRETCH) {
        kiln_glsl_line(glsl, "uv = (uv - 0.5) / %s + 0.5;", kiln_glsl_wave(glsl, &move->wave, "0.0"));
    } else {
        kiln_glsl_line(glsl, "{ vec4 p = %s;", kiln_glsl_numbers(glsl, n[1], n[2], n[3], 0));
        kiln_glsl_line(glsl, "  vec3 at = s.position.%s;", kiln_glsl_id_axes(glsl));
        kiln_glsl_line(glsl, "  vec2 x = vec2(at.x + at.z, at.y) / 1024.0;");
        kiln_glsl_line(glsl, "  uv += p.x * sin(TURN * (x + fract(p.y + p.z * kiln_time))); }");
    }
}

void kiln_glsl_move_uv(kiln_glsl *glsl, const kiln_moves *moves)
{
    linear_move run = no_move;
    for (const kiln_move *move = moves->items; move < moves->items + moves->count; move++) {
        if (join(&run, move))
            continue;
        write_run(glsl, &run);
        run = no_move;
        write_uv_move(glsl, move);
    }
    write_run(glsl, &run);
}

static void write_deform(kiln_glsl *glsl, const kiln_move *move)
{
    const float *n = move->numbers;
    if (move->kind == KILN_MOVE_WAVE) {
        const float spread = move->wave.numbers[3] == 0 ? 0 : n[0] == 0 ? 100 : 1 / n[0];
        const char *phase = kiln_builder_print(glsl->builder, "dot(v.position, %s.xxx)",
                                               kiln_glsl_numbers(glsl, spread, 0, 0, 0));
        kiln_glsl_line(glsl, "v.position += v.normal * %s;", kiln_glsl_wave(glsl, &move->wave, phase));
        return;
    }
    kiln_glsl_line(glsl, "p = %s.xyz;", kiln_glsl_numbers(glsl, n[0], n[1], n[2], 0));
    if (move->kind == KILN_MOVE_SHIFT) {
        kiln_glsl_line(glsl, "v.position.%s += p * %s;", kiln_glsl_id_axes(glsl),
                       kiln_glsl_wave(glsl, &move->wave, "0.0"));
    } else if (move->kind == KILN_MOVE_BULGE) {
        kiln_glsl_line(glsl, "v.position += v.normal * p.y * sin(v.uv0.x * p.x + kiln_time * p.z);");
    } else {
        kiln_glsl_line(glsl, "{ float x = dot(v.position, vec3(1.0, 1.7, 2.9)) + p.y * kiln_time;");
        kiln_glsl_line(glsl, "  v.normal += p.x * vec3(wander(x), wander(x + 100.0), wander(x + 200.0)); }");
        kiln_glsl_line(glsl, "v.normal = normalize(v.normal);");
    }
}

/* kiln_autosprite_pivot has made the vertices ready. */
static void write_facing(kiln_glsl *glsl, kiln_facing facing)
{
    kiln_glsl_line(glsl, "mat3 camera = transpose(mat3(v.to_world)) * mat3(kiln_camera);");
    kiln_glsl_line(glsl, "vec3 right = normalize(camera[0]), up = normalize(camera[1]);");
    if (facing == KILN_FACING_BEAM) {
        kiln_glsl_line(glsl, "right = cross(v.normal, camera[2]);");
        kiln_glsl_line(glsl, "right /= max(length(right), 1e-6);");
    }
    kiln_glsl_line(glsl, "v.position += right * v.uv1.x + up * v.uv1.y;");
    kiln_glsl_line(glsl, "v.normal = normalize(camera[2]);");
}

const char *kiln_glsl_vertex(kiln_glsl *glsl, const kiln_script *script)
{
    if (!script->deforms.count && !script->facing)
        return NULL;
    kiln_glsl_start(glsl);
    kiln_glsl_line(glsl, "void vertex(inout Vertex v) {\nvec3 p;");
    if (script->facing)
        write_facing(glsl, script->facing);
    for (uint32_t i = 0; i < script->deforms.count; i++)
        write_deform(glsl, &script->deforms.items[i]);
    kiln_glsl_line(glsl, "}");
    return kiln_glsl_take(glsl);
}
