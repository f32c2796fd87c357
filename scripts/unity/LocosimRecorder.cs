// Writes a frame log for locosim from a running game. Put it on the player, and call Record once a frame, after the
// character has moved; or for a Rigidbody2D, Record2D at the start of FixedUpdate. See docs/logs.md.
using System;
using System.Globalization;
using System.IO;
using System.Text;
using UnityEngine;

public sealed class LocosimRecorder : MonoBehaviour
{
    [Flags]
    public enum Buttons { None = 0, Run = 1, Jump = 2, Crouch = 4, Dash = 8, Glide = 16, Spin = 32, Dive = 64, Stomp = 128 }

    [Tooltip("Where logs go. Empty means Application.persistentDataPath.")]
    public string folder = "";

    [Tooltip("For Record2D: the game is seen from above, so its y is forward and not up.")]
    public bool topDown;

    const string Header = "clock,dt,move_x,move_y,camera_yaw,vel_x,vel_y,vel_z,pos_x,pos_y,pos_z,{0}" +
                          "buttons,pressed,released,grounded,state\n";
    static readonly string[] ButtonNames = { "run", "jump", "crouch", "dash", "glide", "spin", "dive", "stomp" };

    struct Inputs
    {
        public float clock, dt, cameraYaw;
        public Vector2 move;
        public Buttons held, pressed, released;
    }

    StreamWriter writer;
    bool hasHeader;
    Inputs? lastTick;
    Buttons heldBefore;
    DateTime flushed;

    /// <summary>The log that is being written, or that was written last.</summary>
    public string LogPath { get; private set; }

    /// <param name="move">The stick as the action gives it, before the controller's own dead zone.</param>
    /// <param name="cameraYaw">The camera's eulerAngles.y, as it was when the controller read it.</param>
    /// <param name="velocity">The controller's own velocity at the end of the frame.</param>
    /// <param name="state">Such as "walk", or the class name "WalkPlayerState".</param>
    /// <param name="pressed">Optional, like released: they catch a tap shorter than a frame.</param>
    public void Record(Vector2 move, float cameraYaw, Buttons held, Vector3 velocity, bool grounded, string state,
                       Buttons pressed = Buttons.None, Buttons released = Buttons.None)
    {
        WriteRow(InputsNow(move, cameraYaw, held, pressed, released), velocity, transform.position,
                 transform.eulerAngles.y, grounded, state);
    }

    /// <summary>Physics moves a Rigidbody2D after FixedUpdate. So call this at its start, after the ground check and
    /// before the velocity is changed: it keeps this tick's inputs, and writes the row of the tick before.</summary>
    /// <param name="position">The body's, like velocity.</param>
    public void Record2D(Vector2 move, Buttons held, Vector2 position, Vector2 velocity, bool grounded,
                         string state = "", Buttons pressed = Buttons.None, Buttons released = Buttons.None)
    {
        if (lastTick.HasValue)
            WriteRow(lastTick.Value, InSpace(velocity), InSpace(position), null, grounded || topDown, state);
        lastTick = InputsNow(move, 0, held, pressed, released);
    }

    Vector3 InSpace(Vector2 flat)
    {
        return topDown ? new Vector3 { x = flat.x, z = flat.y } : new Vector3 { x = flat.x, y = flat.y };
    }

    Inputs InputsNow(Vector2 move, float cameraYaw, Buttons held, Buttons pressed, Buttons released)
    {
        var inputs = new Inputs
        {
            clock = Time.time, dt = Time.deltaTime, move = move, cameraYaw = cameraYaw, held = held,
            pressed = pressed | (held & ~heldBefore), released = released | (heldBefore & ~held),
        };
        // Paused frames are skipped when the log is read, so a button that changes in one counts on the next real frame.
        if (Time.deltaTime > 0) heldBefore = held;
        return inputs;
    }

    void WriteRow(Inputs inputs, Vector3 velocity, Vector3 position, float? facing, bool grounded, string state)
    {
        if (writer == null) return;
        if (!hasHeader) writer.Write(Header, facing.HasValue ? "facing," : "");
        hasHeader = true;
        Write(inputs.clock);
        Write(inputs.dt);
        Write(inputs.move.x);
        Write(inputs.move.y);
        Write(inputs.cameraYaw);
        Write(velocity);
        Write(position);
        if (facing.HasValue) Write(facing.Value);
        Write(inputs.held);
        Write(inputs.pressed);
        Write(inputs.released);
        writer.Write(grounded ? "1,\"" : "0,\"");
        writer.Write((state ?? "").Replace("\"", "\"\""));
        writer.Write("\"\n");
        // A crash then costs at most a second of the log.
        if ((DateTime.UtcNow - flushed).Duration().TotalSeconds < 1) return;
        writer.Flush();
        flushed = DateTime.UtcNow;
    }

    void OnEnable()
    {
        string place = string.IsNullOrEmpty(folder) ? Application.persistentDataPath : folder;
        string stem = Path.Combine(place, "play-" + DateTime.Now.ToString("yyyyMMdd-HHmmss", CultureInfo.InvariantCulture));
        Directory.CreateDirectory(place);
        LogPath = stem + ".csv";
        for (int copy = 2; File.Exists(LogPath); ++copy) LogPath = stem + "-" + copy + ".csv";
        writer = new StreamWriter(LogPath, false, new UTF8Encoding(false));
        hasHeader = false;
        lastTick = null;
        heldBefore = Buttons.None;
        Debug.Log("locosim: recording to " + LogPath);
    }

    // A phone may end a paused game without warning.
    void OnApplicationPause(bool paused)
    {
        if (paused && writer != null) writer.Flush();
    }

    void OnDisable()
    {
        if (writer != null) writer.Dispose();
        writer = null;
    }

    // Nine digits read back as the same float.
    void Write(float value)
    {
        writer.Write(value.ToString("G9", CultureInfo.InvariantCulture));
        writer.Write(',');
    }

    void Write(Vector3 value)
    {
        Write(value.x);
        Write(value.y);
        Write(value.z);
    }

    void Write(Buttons buttons)
    {
        string separator = "";
        for (int bit = 0; bit < ButtonNames.Length; ++bit)
        {
            if (((int)buttons & (1 << bit)) == 0) continue;
            writer.Write(separator);
            writer.Write(ButtonNames[bit]);
            separator = "+";
        }
        writer.Write(',');
    }
}
