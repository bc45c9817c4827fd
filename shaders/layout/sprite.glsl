// A sprite, a beam, a flare or a line.
vec3 position; float rotation;
vec3 end;      uint flags;
vec4 color;
vec4 uv;
vec2 size;     uint texture;
