// What a punctual light sends to a point, as in glTF's KHR_lights_punctual.

Light light_arriving(kiln_LightData light, vec3 position)
{
    vec3 to_light = mix(-light.direction, light.position - position, light.is_local);
    float distance2 = max(dot(to_light, to_light), 1e-12);
    vec3 direction = to_light * inversesqrt(distance2);
    float window = SATURATE(1.0 - SQUARE(distance2 * light.inverse_range_squared));
    float cone = SATURATE(-dot(direction, light.direction) * light.spot_scale + light.spot_offset);
    return Light(direction, light.color * (window * cone * cone / distance2));
}

Light kiln_light(int index, vec3 position)
{
    if (uint(index) >= uint(view.light_count))
        return Light(vec3(0.0, 1.0, 0.0), vec3(0.0));
    kiln_LightData light;
    KILN_LIGHT_DATA(index, light)
    return light_arriving(light, position - view.eye);
}

kiln_LightSource kiln_light_source(int index)
{
    if (uint(index) >= uint(view.light_count))
        return kiln_LightSource(vec3(0.0), 0.0, vec3(0.0));
    kiln_LightData light;
    KILN_LIGHT_DATA(index, light)
    float range = light.inverse_range_squared > 0.0 ? inversesqrt(light.inverse_range_squared) : 0.0;
    return kiln_LightSource(light.position + view.eye, range * light.is_local, light.color);
}
