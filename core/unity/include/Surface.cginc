// The two stages of a surface shader, which follow the user's code. core/unity/hlsl/surface.c
// defines the SFX_ macros and fills in each HOLE_.
//
// The fragment stage runs once for each light. For a standard model it runs once to leave the
// material, and if there is a finalcolor function, again with the lit colour.

HOLE_DECLARATIONS

// In the mesh's space at the vertices, and in the world's at a fragment.
struct sfx_Point {
    float3 position : SFX_POSITION;
    float3 normal : SFX_NORMAL;
    float4 tangent : SFX_TANGENT;
    float2 uv : SFX_UV;
    float2 second_uv : SFX_SECOND_UV;
    float4 color : SFX_COLOR;
};

sfx_Point sfx_surface_vertex(
#ifdef SFX_VERTEX
    HOLE_MESH_TYPE sfx_mesh,
#endif
#ifdef SFX_PLACES_IN_CLIP
    out float4 sfx_clip : SV_POSITION,
#endif
    sfx_Point sfx_point, out sfx_Custom sfx_custom) {
#ifdef SFX_VERTEX
    HOLE_INPUT_TYPE sfx_input;
    HOLE_CALL_VERTEX
#endif
#ifdef SFX_PLACES_IN_CLIP
    sfx_clip = UnityObjectToClipPos(sfx_point.position);
#endif
    return sfx_point;
}

struct sfx_Result {
    float4 color : SV_Target;
    float3 normal : SFX_SHADING_NORMAL;
    float3 emission : SFX_EMISSION;
    float3 specular : SFX_SPECULAR;
    float3 microsurface : SFX_MICROSURFACE; // metallic, roughness and occlusion
};

float3 sfx_origin; // what a fragment's position is measured from
bool sfx_is_base_pass, sfx_is_lit;
#ifdef SFX_ALPHA_TEST
float SFX_ALPHA_TEST;
#endif

#ifdef SFX_STANDARD
// With premultiplied alpha, only the diffuse light fades, and what reflects also covers.
void sfx_describe_material(HOLE_OUTPUT_TYPE s, inout sfx_Result result) {
#ifdef SFX_SPECULAR_SETUP
    float rest, metallic = 0;
    result.color = float4(EnergyConservationBetweenDiffuseAndSpecular(s.Albedo, s.Specular, rest), s.Alpha);
    result.specular = s.Specular;
#else
    float rest = OneMinusReflectivityFromMetallic(s.Metallic), metallic = s.Metallic;
    result.color = float4(s.Albedo, s.Alpha);
#endif
#ifdef _ALPHAPREMULTIPLY_ON
    result.color = float4(result.color.rgb * lerp(s.Alpha, 1, metallic), lerp(1, s.Alpha, rest));
#endif
    result.emission = s.Emission;
    result.microsurface = float3(metallic, 1 - s.Smoothness, s.Occlusion);
}
#endif

sfx_Result sfx_surface_fragment(sfx_Point sfx_point, sfx_Custom sfx_custom, float4 sfx_pixel : SFX_PIXEL,
                                float sfx_facing : SFX_FACING, float4 sfx_lit : SFX_LIT) {
    float3 sfx_position = sfx_point.position + sfx_origin, sfx_normal = normalize(sfx_point.normal);
    sfx_view = normalize(UnityWorldSpaceViewDir(sfx_position));
    sfx_in_tangent_space = sfx_writes_normal;
    sfx_tangent_frame = float3x3(sfx_point.tangent.xyz,
                                 cross(sfx_normal, sfx_point.tangent.xyz) * sfx_point.tangent.w, sfx_normal);

    float3 sfx_input_normal = sfx_normal, sfx_input_reflection = reflect(-sfx_view, sfx_normal);
    float3 sfx_input_view = sfx_writes_normal ? normalize(mul(sfx_tangent_frame, sfx_view)) : sfx_view;
    float4 sfx_screen_position = float4(sfx_pixel.xy / _ScreenParams.xy, 2 * sfx_pixel.z - 1, 1) * sfx_pixel.w;
    HOLE_INPUT_TYPE sfx_input;
    HOLE_FILL_INPUT

    HOLE_OUTPUT_TYPE sfx_output;
    sfx_output.Normal = sfx_writes_normal ? float3(0, 0, 1) : sfx_normal;
#ifdef SFX_STANDARD
    sfx_output.Occlusion = 1;
#endif
    SFX_SURFACE(sfx_input, sfx_output);
#ifdef SFX_ALPHA_TEST
    clip(sfx_output.Alpha - SFX_ALPHA_TEST);
#endif
    if (sfx_writes_normal)
        sfx_output.Normal = normalize(mul(sfx_output.Normal, sfx_tangent_frame));

    sfx_Result sfx_result;
    sfx_result.normal = sfx_output.Normal;
    float4 sfx_color = sfx_lit;
#ifdef SFX_STANDARD
    sfx_describe_material(sfx_output, sfx_result);
#else
    UnityGI sfx_gi;
    sfx_gi.light.color = _LightColor0.rgb;
    sfx_gi.light.dir = normalize(UnityWorldSpaceLightDir(sfx_position));
    sfx_gi.light.ndotl = LambertTerm(sfx_output.Normal, sfx_gi.light.dir);
    UnityGIInput sfx_data;
    sfx_data.light = sfx_gi.light;
    sfx_data.worldPos = sfx_position;
    sfx_data.worldViewDir = sfx_view;
    sfx_data.atten = sfx_arrival.x;
    float3 sfx_ambient = sfx_ambient_light(sfx_output.Normal), sfx_lighting_view = sfx_view;
#ifdef SFX_HALF_AS_VIEW
    sfx_lighting_view = normalize(sfx_view + sfx_gi.light.dir);
#endif
    HOLE_CALL_LIGHTING
    if (sfx_is_base_pass)
        sfx_color.rgb += sfx_output.Emission;
#endif

#ifdef SFX_FINAL_COLOR
    SFX_FINAL_COLOR(sfx_input, sfx_output, sfx_color);
#endif
#if defined(SFX_STANDARD) && defined(SFX_FINAL_COLOR)
    if (sfx_is_lit)
        sfx_result.color = sfx_color;
#elif !defined(SFX_STANDARD)
    sfx_result.color = sfx_color;
#endif
#ifndef SFX_KEEPS_ALPHA
    sfx_result.color.a = 1;
#endif
    return sfx_result;
}
