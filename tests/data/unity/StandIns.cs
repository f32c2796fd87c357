// The little of Unity that the recorder uses, and a "game" that plays back a run's CSV in a German locale.
// A second argument, "side" or "above", makes it a 2D game with a body that physics moves.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace UnityEngine
{
    public struct Vector2 { public float x, y; }
    public struct Vector3 { public float x, y, z; }
    public class Transform { public Vector3 position, eulerAngles; }
    public class MonoBehaviour { public readonly Transform transform = new Transform(); }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public static class Time { public static float time, deltaTime; }
    public static class Application { public static string persistentDataPath = "saved"; }
    public static class Debug { public static void Log(object message) { Console.Error.WriteLine(message); } }
}

static class Game
{
    static void Send(MonoBehaviour script, string message)
    {
        script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(script, null);
    }

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        var recorder = new LocosimRecorder();
        Send(recorder, "OnEnable");
        string[][] rows = File.ReadAllLines(arguments[0]).Select(line => line.Split(',')).ToArray();
        recorder.topDown = arguments.Last() == "above";
        Vector2 position = new Vector2(), velocity = new Vector2();
        bool grounded = true;
        foreach (string[] row in rows.Skip(1))
        {
            Func<string, string> text = name => row[Array.IndexOf(rows[0], name)];
            Func<string, float> number = name => float.Parse(text(name), CultureInfo.InvariantCulture);
            Func<string, Vector3> vector =
                name => new Vector3 { x = number(name + "_x"), y = number(name + "_y"), z = number(name + "_z") };
            string names = text("buttons") == "" ? "None" : text("buttons").Replace('+', ',');
            var held = (LocosimRecorder.Buttons)Enum.Parse(typeof(LocosimRecorder.Buttons), names, true);
            Time.time = number("clock");
            if (arguments.Length > 1)
            {
                Time.deltaTime = number("dt");
                recorder.Record2D(new Vector2 { x = number("move_x"), y = number("move_y") }, held, position, velocity, grounded);
                string second = recorder.topDown ? "_z" : "_y";
                position = new Vector2 { x = number("pos_x"), y = number("pos" + second) };
                velocity = new Vector2 { x = number("vel_x"), y = number("vel" + second) };
                grounded = !recorder.topDown && text("grounded") == "1";
                continue;
            }
            recorder.transform.position = vector("pos");
            recorder.transform.eulerAngles.y = (number("facing") + 360) % 360;
            // Each frame is paused once before it is played.
            foreach (float dt in new[] { 0, number("dt") })
            {
                Time.deltaTime = dt;
                recorder.Record(new Vector2 { x = number("move_x"), y = number("move_y") }, number("camera_yaw"), held,
                                vector("vel"), text("grounded") == "1", text("state") + "PlayerState");
            }
        }
        Send(recorder, "OnDisable");
        Console.Write(recorder.LogPath);
    }
}
