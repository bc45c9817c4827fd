addEventListener("input", ({ target }) => target.closest(".stack").style.setProperty("--at", `${target.value}%`));
addEventListener("click", ({ target }) => {
    if (target.matches("img"))
        target.closest("figure").classList.toggle("zoomed");
    if (target.matches("button"))
        navigator.clipboard.writeText(target.previousElementSibling.textContent)
            .then(() => target.textContent = "Copied");
});
