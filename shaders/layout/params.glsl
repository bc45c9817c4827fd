// The parameters of a client's shader.
vec4 kiln_params[KILN_MAX_PARAMS];
float kiln_time; // of the shader's own client
vec4 kiln_entity_params[4];
