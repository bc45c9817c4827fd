paint
{
    {
        map $whiteimage
        rgbGen entity
    }
}
