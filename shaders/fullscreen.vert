// One triangle that covers the viewport, on the far plane.
out gl_PerVertex { vec4 gl_Position; };

void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
