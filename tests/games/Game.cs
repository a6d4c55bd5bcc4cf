using System;
using System.Collections.Generic;
using System.Linq;
using Godot;
using Grs;

/// <summary>Uses the wrappers as a game would, on the sheets of the demo's village.</summary>
public partial class Game : Node
{
    private int _passed;
    private readonly List<string> _heard = new();

    private void Same<T>(T actual, T expected)
    {
        if (!EqualityComparer<T>.Default.Equals(actual, expected))
            throw new Exception($"got {actual}, expected {expected}");
        _passed++;
    }

    private void Hear(GrsResponse response) => _heard.Add(response.Text);

    private GrsActor Spawn(string name)
    {
        var actor = new GrsActor { ActorName = name };
        var body = new Node2D { Name = name };
        body.AddChild(actor);
        AddChild(body);
        return actor;
    }

    public override async void _Ready()
    {
        GRS.AutoAdvance = false;
        var database = GrsDatabase.FromFolder("res://village");
        Same(database.HasErrors(), false);
        Same(GRS.LoadDatabase(database), Error.Ok);
        var (hob, marta, sam) = (Spawn("Hob"), Spawn("Marta"), Spawn("Sam"));
        Core(hob);
        Layers(hob, marta, sam);
        FreedListeners(marta);
        GRS.StopAll();
        GRS.UnloadDatabase(database);
        await ToSignal(GetTree(), SceneTree.SignalName.ProcessFrame);
        GD.Print($"{_passed} passed, 0 failed");
        GetTree().Quit();
    }

    private void Core(GrsActor hob)
    {
        GRS.Responded += Hear;
        GrsActor? speaker = null;
        hob.Responded += response => speaker = response.Actor;
        // The connection must outlive the wrapper that made it.
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Same(hob.Explain("idle").Best[0], "IdleHob");
        Same(hob.Dispatch("idle"), true);
        Same((_heard.Count, speaker == hob), (1, true));
        GRS.StopAll();
        GRS.Responded -= Hear;
        Same((hob.Dispatch("swung", new() { ["force"] = 2 }), _heard.Count), (true, 1));
        Same((GRS.GetActor("Nobody") == null, GRS.GetActors().Contains(hob)), (true, true));

        GRS.Facts.SetFact("coins", 7);
        var save = GRS.SaveBytes();
        GRS.Facts.EraseFact("coins");
        Same(GRS.Facts.GetFact("coins", -1).AsInt32(), -1);
        Same(GRS.LoadBytes(save), Error.Ok);
        Same(GRS.Facts.GetFact("coins").AsInt32(), 7);
        GRS.StopAll();

        var query = new GrsQuery { Concept = "swung", Actor = hob };
        AddChild(query);
        Same((query.Actor == hob, query.Dispatch()), (true, true));
        var bubble = new GrsSpeechBubble2D { Actor = hob };
        bubble.Actor = null;
        Same(bubble.Actor, null);
        bubble.Native.Free();
        GRS.StopAll();
        try
        {
            GrsActor.From(this);
        }
        catch (InvalidCastException)
        {
            _passed++;
        }
    }

    private void Layers(GrsActor hob, GrsActor marta, GrsActor sam)
    {
        var mind = new GrsMind();
        hob.Native.AddChild(mind);
        Same(GrsMind.Normalize("Hello!"), "hello");
        Same(mind.React("say", sam, "hello").Rule, "HelloHob");
        GRS.StopAll();

        var story = new GrsStory { Party = new() { sam } };
        AddChild(story);
        var offered = Array.Empty<GrsResponse>();
        story.OptionsOffered += options => offered = options;
        Same(story.Talk(marta), true);
        GRS.Advance(30);
        Same(offered[0].Text, story.Options()[0].Text);
        Same(story.Choose(offered[0]), true);
        story.EndTalk();
        GRS.StopAll();

        var social = new GrsSocial();
        AddChild(social);
        var judges = new List<string>();
        social.DeedJudged += (judge, deed, doer, target, judgement, teller) => judges.Add(judge);
        Same(social.ReportDeed("insult", sam, hob) > 0, true);
        Same((judges.Contains("Hob"), social.Affinity(hob, "Sam") < 0), (true, true));
        Same(social.Memories(hob)[0]["deed"].AsString(), "insult");
        GRS.StopAll();

        var performer = new GrsPerformer { Autonomous = false };
        hob.Native.AddChild(performer);
        var bench = new GrsObject { Offers = new[] { "sit" } };
        AddChild(bench);
        GrsStep? step = null;
        performer.StepStarted += started => step = started;
        Same(performer.SetGoal("sit", bench), true);
        Same((step?.Type, bench.Users().Single() == hob), ("move", true));
        Same(performer.Finish(step!.Token), true);

        var subtitles = new GrsSubtitles { MaxLines = 5 };
        AddChild(subtitles);
        Same(GrsSubtitles.From(GetChild(-1)).MaxLines, 5);
    }

    private void FreedListeners(GrsActor marta)
    {
        var listener = new Listener();
        var before = GRS.Native.GetSignalConnectionList("responded").Count;
        GRS.Responded += listener.Hear;
        listener.Free();
        Same(marta.Dispatch("swung"), true);
        Same(GRS.Native.GetSignalConnectionList("responded").Count, before);
        GRS.StopAll();

        var guard = new Guard { Name = "Guard" };
        guard.AddChild(new GrsActor { Native = { Name = "GrsActor" } });
        AddChild(guard);
        guard.Free();
    }

    private partial class Listener : Node
    {
        public void Hear(GrsResponse response) => throw new Exception("a freed node was called");
    }
}

// A game may well have classes of these names, and the wrappers must not pick them up.
public class Action { }

public class Resource { }

public class Theme { }

public class Engine { }
