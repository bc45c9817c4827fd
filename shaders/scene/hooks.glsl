// What a client's functions are handed. docs/shaders.md describes it.

struct Vertex {
    vec3 position, normal; // in the mesh's own space
    vec4 tangent;
    vec2 uv0, uv1;
    vec4 color;
    mat4 to_world;
    uint id;
};

struct Surface {
    vec3 position, to_eye; // in the world
    vec2 uv0, uv1;
    vec4 color;
    vec4 base_color;
    vec3 normal, emissive;
    float metallic, roughness, occlusion;
    vec3 baked;
};

struct Light {
    vec3 direction; // toward it
    vec3 color;     // what arrives, but for shadows
};

struct kiln_LightSource {
    vec3 position; // in the world
    float range;   // 0 if it has none
    vec3 color;    // times the intensity
};
