-- Keeps some of everything in `saved`, and asks for more than a tick holds, so that effects wait.
saved.mixed = saved.mixed or { 1, 2.5, "three", { [7] = true, ["#7"] = false, deep = { {} } } }
on("join", function(player)
    for _ = 1, 6 do
        game.score(player, 1)
        game.open("gate")
        game.spawn("wave", 1)
        game.spawn("supply")
        game.announce("Busy", 1)
        game.shut("gate")
    end
end)
