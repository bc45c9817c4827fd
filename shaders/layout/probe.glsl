// The light of a world's probes, at one place.
vec3 ambient, directed, toward;
