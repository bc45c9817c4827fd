#include "exr_layers.h"

extern "C" {
#include "fail.h"
}

#include <ImfChannelList.h>
#include <algorithm>
#include <map>

namespace
{

using layers = std::vector<kiln_exr_layer>;
using channel_set = std::map<std::string, std::string>; /* full names, by their last word in lower case */

/* What renderers call their finished picture, the most finished first. */
constexpr std::array<const char *, 13> finished_names = { "composite",  "combined", "beauty", "final",
                                                          "finalimage", "rgba",     "rgb",    "main",
                                                          "image",      "render",   "color",  "ci",
                                                          "c" };

std::string lower(std::string text)
{
    for (char &c : text)
        c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
    return text;
}

std::string join(const std::string &prefix, const std::string &name)
{
    return prefix.empty() ? name : prefix + "." + name;
}

std::string last_section(const std::string &name)
{
    return name.substr(name.rfind('.') + 1);
}

/* Takes the channels that make one picture out of the set. False if there are none. */
bool take_picture(channel_set &set, kiln_exr_layer &layer)
{
    auto take = [&](const char *red, const char *green, const char *blue) {
        const std::array<const char *, 3> words = { red, green, blue };
        for (size_t c = 0; c < 3; c++)
            if (words[c]) /* a channel that the file lacks is read as zeros */
                layer.channels[c] =
                    set.count(words[c]) ? set.extract(words[c]).mapped() : join(layer.prefix, words[c]);
        for (const char *alpha : { "a", "alpha" })
            if (set.count(alpha))
                layer.channels[3] = set.at(alpha);
        return true;
    };
    layer.is_color = true;
    if (set.count("r") || set.count("g") || set.count("b"))
        return take("r", "g", "b");
    if (set.count("red") || set.count("green") || set.count("blue"))
        return take("red", "green", "blue");
    if (set.count("y") && !set.count("x"))
        return take("y", nullptr, nullptr);
    layer.is_color = false;
    return set.count("x") && set.count("y") && take("x", "y", "z");
}

/* A channel that is not a colour of some picture is a grey layer by itself. */
void add_layers(const Imf::ChannelList &channels, int part, const std::string &part_name, layers &found)
{
    std::map<std::string, channel_set> sets;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        const std::string name = channel.name();
        const size_t dot = name.rfind('.');
        sets[dot == std::string::npos ? "" : name.substr(0, dot)][lower(last_section(name))] = name;
    }
    for (auto &[prefix, set] : sets) {
        const std::string name =
            part_name.find(prefix) != std::string::npos ? part_name : join(part_name, prefix);
        const bool is_alone = set.size() == 1 && !name.empty();
        kiln_exr_layer picture = { name, part, prefix, {}, false };
        if (take_picture(set, picture))
            found.push_back(picture);
        for (const auto &[word, channel] : set)
            if (word != "ry" && word != "by")
                found.push_back({ is_alone ? name : join(name, last_section(channel)),
                                  part,
                                  prefix,
                                  { channel, "", "", "" },
                                  false });
    }
}

/* The place in finished_names of the best word that begins a section of the name, such as "rgba_left". */
size_t name_rank(const std::string &name)
{
    const std::string text = "." + lower(name) + ".";
    auto begins_section = [&](const std::string &word) {
        return text.find("." + word + ".") != std::string::npos ||
               text.find("." + word + "_") != std::string::npos;
    };
    return std::find_if(finished_names.begin(), finished_names.end(), begins_section) -
           finished_names.begin();
}

const kiln_exr_layer *find_finished(const layers &all)
{
    std::vector<const kiln_exr_layer *> colors;
    for (const kiln_exr_layer &layer : all)
        if (layer.is_color)
            colors.push_back(&layer);
    if (colors.empty())
        return all.size() == 1 ? &all[0] : nullptr;
    const kiln_exr_layer *first = colors[0];
    if (colors.size() == 1 || first->name.empty())
        return first;
    auto rank = [](const kiln_exr_layer *layer) { return name_rank(layer->name); };
    const kiln_exr_layer *best =
        *std::min_element(colors.begin(), colors.end(), [&](auto a, auto b) { return rank(a) < rank(b); });
    if (rank(best) < finished_names.size())
        return best;
    return first->prefix.empty() ? first : nullptr;
}

std::string shown_name(const kiln_exr_layer &layer)
{
    return layer.name.empty() ? "rgba" : layer.name;
}

/* In any letter case, and the end of one name will do: "Normal" for "ViewLayer.Normal". */
const kiln_exr_layer *find_named(const layers &all, const std::string &wanted)
{
    const std::string ending = "." + lower(wanted);
    std::vector<const kiln_exr_layer *> near;
    for (const kiln_exr_layer &layer : all) {
        const std::string name = "." + lower(shown_name(layer));
        if (name == ending)
            return &layer;
        if (name.size() > ending.size() && name.substr(name.size() - ending.size()) == ending)
            near.push_back(&layer);
    }
    return near.size() == 1 ? near[0] : nullptr;
}

} // namespace

kiln_status kiln_exr_choose_layer(const std::vector<Imf::Header> &parts, const char *wanted,
                                  kiln_exr_layer *out, kiln_error *err)
{
    layers all;
    for (size_t part = 0; part < parts.size(); part++)
        add_layers(parts[part].channels(), int(part), parts.size() > 1 ? parts[part].name() : "", all);
    if (const kiln_exr_layer *chosen = wanted ? find_named(all, wanted) : find_finished(all)) {
        *out = *chosen;
        return KILN_OK;
    }
    std::stable_partition(all.begin(), all.end(), [](const kiln_exr_layer &layer) { return layer.is_color; });
    std::string names;
    for (const kiln_exr_layer &layer : all)
        names += (names.empty() ? "" : ", ") + shown_name(layer);
    if (wanted)
        return kiln_fail(err, KILN_ERR_INVALID, "\"%s\" does not name one layer; use one of %s", wanted,
                         names.c_str());
    return kiln_fail(err, KILN_ERR_UNSUPPORTED,
                     "its channels show no finished picture; choose a layer from %s", names.c_str());
}
