-- Waves: hold each map against the swarm, then leave together for the next. All share one stock
-- of lives. It is written to be copied; docs/scripting.md describes everything that it calls.
--
-- A map needs dormant nests named "wave" behind doors named "gate", and dormant pickups named
-- "supply". To lead on, it needs a door and a trigger named "exit".

-- The waves are as one player meets them. Each further player adds half as many.
local STAGES = {
    outpost = { title = "The Outpost", waves = { 10, 18, 30 }, next = "caverns" },
    caverns = { title = "The Caverns", waves = { 26, 40, 56 }, next = "sanctum" },
    sanctum = { title = "The Sanctum", waves = { 44, 64, 100 }, again = "outpost" },
}
local ELSEWHERE = { title = "Hold out", waves = { 12, 24, 40, 64, 100 } }

local LIVES, LIVES_PER_PLAYER = 2, 2 -- And each wave that is cleared wins one.
local PACKS = 4 -- To a wave.
local REST_SECONDS = 6
local EXIT_SECONDS = 20
local BONUS = 10 -- For each wave, and twice that if nobody fell in it.

-- All that must outlast a save is in `saved`. A save keeps no timer and no waiting function, so
-- play() finds its place again from these.
saved.wave = saved.wave or 1 -- On this map.
saved.deaths = saved.deaths or 0
saved.lives_won = saved.lives_won or 0
-- saved.unspawned is how many of the wave are still to come, and nil between waves.

local function stage()
    return STAGES[game.map()] or ELSEWHERE
end

-- game.players() builds a table for every player, and a crowd can join or fall in one tick. So the
-- team is counted at most once a tick.
local counted_size, counted_at
local function team_size()
    if counted_at ~= game.clock() then
        counted_size, counted_at = 0, game.clock()
        for _, player in ipairs(game.players()) do
            if not player.away then counted_size = counted_size + 1 end
        end
    end
    return counted_size
end

-- Those who leave take no life away with them.
local function lives()
    saved.most_players = math.max(saved.most_players or 1, team_size())
    return LIVES + LIVES_PER_PLAYER * saved.most_players + saved.lives_won - saved.deaths
end

local function show_progress()
    local waves = #stage().waves
    game.caption(("Wave %d of %d  ·  Lives: %d"):format(
        math.min(saved.wave, waves), waves, math.max(lives(), 0)))
end

local function wave_size()
    return stage().waves[saved.wave] * (1 + team_size()) // 2
end

local function begin_wave()
    game.spawn("supply")
    wait(REST_SECONDS)
    wait_until(function() return team_size() > 0 end)
    saved.unspawned, saved.flawless = wave_size(), true
    game.open("gate")
    show_progress()
    game.announce(("Wave %d of %d: %d are coming"):format(saved.wave, #stage().waves, wave_size()))
end

-- They come in packs, and sooner if the last pack is already dead.
local function fight_wave()
    local function beaten() return game.creatures("wave") == 0 end
    while saved.unspawned > 0 do
        local pack = math.min(saved.unspawned, wave_size() // PACKS + 1)
        saved.unspawned = saved.unspawned - game.spawn("wave", pack)
        wait(1)
        wait_until(beaten, 3)
    end
    wait_until(beaten)
end

local function reward_wave()
    local bonus = saved.flawless and 2 * BONUS or BONUS
    for _, player in ipairs(game.players()) do
        if not player.away then game.score(player, bonus) end
    end
    saved.lives_won = saved.lives_won + 1
    saved.wave, saved.unspawned = saved.wave + 1, nil
    show_progress()
    game.announce(("%s +%d points, and a life: %d left"):format(
        saved.flawless and "Flawless!" or "Wave cleared.", bonus, lives()))
end

-- Bots do not look for the exit, so nobody waits for them.
local function all_at_exit()
    local people, there = 0, 0
    for _, player in ipairs(game.players()) do
        if not player.bot and not player.away then people = people + 1 end
    end
    for _, player in ipairs(game.players("exit")) do
        if not player.bot and not player.away then there = there + 1 end
    end
    return there == people
end

local function cross_to(map)
    game.prepare(map) -- Everyone loads it while they walk.
    game.open("exit")
    wait(3)
    for seconds = EXIT_SECONDS, 1, -1 do
        game.announce(("The exit is open! Leaving in %d"):format(seconds), 1.5)
        if wait_until(all_at_exit, 1) then break end
    end
    game.commit()
    wait_visible() -- The "map" handler takes over from here.
end

local function play()
    local here = stage()
    show_progress()
    if lives() <= 0 then return game.finish("lost") end
    if saved.wave == 1 and not saved.unspawned then game.announce(here.title, 4) end
    while saved.wave <= #here.waves do
        if not saved.unspawned then begin_wave() end
        fight_wave()
        reward_wave()
    end
    while here.next do
        cross_to(here.next) -- Again, if the host has called it off.
    end
    game.finish("won")
end

local playing = after(0, play)

-- The host may commit a map that has no waves. That map then starts a match of its own.
on("map", function()
    saved.wave, saved.unspawned = 1, nil
    cancel(playing)
    playing = after(0, function()
        wait_visible()
        if game.has("wave") then play() else game.seamless_travel(game.map()) end
    end)
end)

on("join", show_progress) -- Each further player brings lives.

on("kill", function(victim)
    saved.deaths, saved.flawless = saved.deaths + 1, false
    show_progress()
    local left = math.max(lives(), 0)
    game.announce(("%s fell. %d %s left"):format(victim.name, left, left == 1 and "life" or "lives"))
    if left == 0 then game.finish("lost") end
end)

-- A lost match is played again on the same map, and a won one from the beginning.
on("finish", function(outcome)
    cancel(playing)
    if outcome == "won" and stage().again then
        wait(5)
        game.seamless_travel(stage().again)
    end
end)
